// Times osculate beside Box2D on the same queries, and counts the collisions that each side misses.

#include "peer.hpp"
#include "witness.hpp"
#include "workloads.hpp"

#include <osculate/batch.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <iostream>
#include <limits>

namespace osculate::benchmark {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();
constexpr int rounds = 15;

/// The median time of each contender, in nanoseconds a query. They take turns, so that all meet the same
/// noise.
std::vector<double> time_in_turns(std::span<const std::function<void()>> contenders, std::size_t queries) {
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

/// Collisions that the judge saw, and those that a side let happen before it stopped.
struct Tally {
  std::size_t collisions = 0;
  std::size_t ours = 0;
  std::size_t theirs = 0;
};

Tally judge(std::span<const Query> queries, std::span<const Impact> impacts,
            std::span<const double> peer_times) {
  Tally tally;
  for (std::size_t i = 0; i < queries.size(); ++i) {
    const double ours = impacts[i].status == Status::hit ? impacts[i].t.lo : never;
    const std::optional<double> witness = first_witness(queries[i], ours + 1e-6);
    if (!witness) continue;
    ++tally.collisions;
    tally.ours += ours > *witness ? 1 : 0;
    tally.theirs += peer_times[i] > *witness ? 1 : 0;
  }
  return tally;
}

/// Prints the regime's row, and returns how many collisions osculate missed.
std::size_t run_regime(const Regime& regime, std::size_t count) {
  const std::vector<Query> queries = generate(regime, count);
  const std::optional<Peer> peer = make_peer(queries);
  std::vector<Impact> impacts(count);
  std::vector<double> peer_times(count, never);
  BatchStats stats;
  std::vector<std::function<void()>> contenders{
      [&] {
        std::ranges::transform(queries, impacts.begin(), [](const Query& q) { return time_of_impact(q); });
      },
      [&] { stats = time_of_impact(queries, impacts, {.threads = 1}); }};
  if (peer) contenders.emplace_back([&] { peer->run(peer_times); });
  const std::vector<double> ns = time_in_turns(contenders, count);
  // The later stages are a hundred times slower, so they get a share of the queries.
  const std::span<const Query> few = std::span(queries).first(count / 100 + 1);
  std::vector<Impact> slow(few.size());
  const std::function<void()> spectral = [&] {
    time_of_impact(few, slow, {.method = Method::spectral, .threads = 1});
  };
  const double spectral_ns = time_in_turns({&spectral, 1}, few.size())[0];
  const Tally tally = judge(queries, impacts, peer_times);

  const auto percent = [](std::size_t part, std::size_t whole) {
    return 100 * static_cast<double>(part) / static_cast<double>(std::max<std::size_t>(whole, 1));
  };
  fmt::print("{:<8}{:>9.0f}{:>10.0f}{:>12.0f}{:>10.3f}%{:>12}{:>8}", regime.name, ns[1], ns[0], spectral_ns,
             percent(stats.filter, count), tally.collisions, tally.ours);
  if (peer) {
    fmt::print("  |{:>8.0f}{:>8}{:>6.1f}%{:>8.1f}x{:>8.1f}x  {}", ns[2], tally.theirs,
               percent(tally.theirs, tally.collisions), ns[2] / ns[1], ns[2] / ns[0], peer->name);
  }
  fmt::print("\n");
  return tally.ours + stats.errors;
}

int run(std::span<char*> arguments) {
  std::size_t count = 20'000;
  if (arguments.size() > 1) {
    const std::string_view text = arguments[1];
    const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
    if (arguments.size() > 2 || error != std::errc() || end != text.end() || count == 0) {
      std::cerr << "usage: osculate_benchmark [QUERIES]\n";
      return 2;
    }
  }
  fmt::print("{} queries a regime, one thread, median of {} rounds\n", count, rounds);
  fmt::print(
      "regime   batch ns single ns spectral ns  by filter  collisions  missed  | peer ns  missed           "
      "batch   "
      "single\n");
  std::size_t faults = 0;
  for (const Regime& regime : regimes) faults += run_regime(regime, count);
  return faults == 0 ? 0 : 1;
}

}  // namespace
}  // namespace osculate::benchmark

int main(int argc, char** argv) {
  try {
    return osculate::benchmark::run({argv, static_cast<std::size_t>(argc)});
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
