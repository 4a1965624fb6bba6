#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <vector>

namespace osculate::benchmark {

/// The median time of each contender, in nanoseconds a query. They take turns, so that all meet the same
/// noise.
inline std::vector<double> time_in_turns(const std::vector<std::function<void()>>& contenders,
                                         std::size_t queries, int rounds = 15) {
  std::vector<std::vector<double>> samples(contenders.size());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < contenders.size(); ++i) {
      const auto start = std::chrono::steady_clock::now();
      contenders[i]();
      const std::chrono::duration<double, std::nano> took = std::chrono::steady_clock::now() - start;
      samples[i].push_back(took.count() / static_cast<double>(queries));
    }
  }
  std::vector<double> medians;
  for (std::vector<double>& times : samples) {
    std::ranges::sort(times);
    medians.push_back(times[rounds / 2]);
  }
  return medians;
}

}  // namespace osculate::benchmark
