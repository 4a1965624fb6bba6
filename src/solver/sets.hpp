#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

namespace osculate::solver::detail {

/// Disjoint sets, each named by its least member.
class Sets {
 public:
  explicit Sets(std::size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0U); }

  [[nodiscard]] std::uint32_t find(std::uint32_t i) {
    while (parents_[i] != i) i = parents_[i] = parents_[parents_[i]];
    return i;
  }

  void join(std::uint32_t i, std::uint32_t j) {
    if (parents_[i] == parents_[j]) return;
    i = find(i);
    j = find(j);
    parents_[i < j ? j : i] = i < j ? i : j;
  }

 private:
  std::vector<std::uint32_t> parents_;
};

}  // namespace osculate::solver::detail
