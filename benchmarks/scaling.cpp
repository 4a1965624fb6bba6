// Prints how time and memory grow when a query is made ten times as large. It fails if an answer is wrong.
// Then it prints what it costs to refuse queries that are past the default budget.

#include "heap.hpp"
#include "large_scenes.hpp"

#include <osculate/events.hpp>
#include <osculate/toi.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <functional>
#include <string_view>
#include <utility>

namespace osculate::benchmark {
namespace {

struct Cliff {
  std::string_view name;
  int size;
  Status status;
  /// Builds the shapes and answers the query.
  std::function<Status(int)> run;
};

struct Cost {
  double seconds = 0;  ///< Of the processor.
  double bytes = 0;
  bool right = true;
};

Cost cost_of(const Cliff& cliff, int size) {
  const HeapUse heap;
  const std::clock_t start = std::clock();
  const bool right = cliff.run(size) == cliff.status;
  return {static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC, static_cast<double>(heap.peak_bytes()),
          right};
}

/// The costs at both sizes, in the round with the median ratio of times. The sizes take turns, so that both
/// meet the same noise. A wrong answer in any round is kept.
std::pair<Cost, Cost> costs_of(const Cliff& cliff) {
  std::array<std::pair<Cost, Cost>, 9> rounds;
  for (auto& [small, large] : rounds) {
    small = cost_of(cliff, cliff.size);
    large = cost_of(cliff, 10 * cliff.size);
    if (!small.right || !large.right) return {small, large};
  }
  std::ranges::sort(rounds, {}, [](const auto& round) { return round.second.seconds / round.first.seconds; });
  return rounds[rounds.size() / 2];
}

bool print_cliffs() {
  const std::vector<Cliff> cliffs{
      {"sliding rows, first contact", 200, Status::hit,
       [](int n) { return time_of_impact(sliding_rows(n, First::contact)).status; }},
      {"sliding rows, first penetration", 200, Status::miss,
       [](int n) { return time_of_impact(sliding_rows(n, First::penetration)).status; }},
      {"stars", 10'000, Status::hit, [](int n) { return time_of_impact(thrown_stars(n)).status; }},
      {"stars, `spectral`", 10'000, Status::hit,
       [](int n) { return time_of_impact(thrown_stars(n), Method::spectral).status; }},
      {"list of boxes", 10'000, Status::hit,
       [](int n) { return first_impact(runner_through(n), line_of_boxes(n)).status; }},
      {"first drop on tiles", 5'000, Status::hit,
       [](int n) { return time_of_impact(drop_on_tiles(n)).status; }},
  };
  fmt::print(
      "| work | n | time at n, at 10 n | ratio | peak heap at n, at 10 n | ratio "
      "|\n|---|---|---|---|---|---|\n");
  bool right = true;
  for (const Cliff& cliff : cliffs) {
    const auto [small, large] = costs_of(cliff);
    fmt::print("| {} | {} | {:.1f} ms, {:.1f} ms | **{:.1f}×** | {:.1f} MB, {:.1f} MB | **{:.1f}×** |\n",
               cliff.name, cliff.size, small.seconds * 1e3, large.seconds * 1e3,
               large.seconds / small.seconds, small.bytes / 1e6, large.bytes / 1e6,
               large.bytes / small.bytes);
    right = right && small.right && large.right;
  }
  return right;
}

bool print_refusals() {
  const auto events = [](const Query& query) {
    return find_events(query).error ? Status::error : Status::hit;
  };
  const std::vector<Cliff> refusals{
      {"grazes of a wheel, n radians", 600'000, Status::error,
       [](int n) { return time_of_impact(grazing_wheel(n)).status; }},
      {"two fans of n blades that meet at a point", 1500, Status::error,
       [](int n) { return time_of_impact(meeting_fans(n)).status; }},
      {"`events` of sliding rows", 2000, Status::error,
       [&](int n) { return events(sliding_rows(n, First::contact)); }},
      {"`events` of stars that pass through each other", 40'000, Status::error,
       [&](int n) { return events(thrown_stars(n)); }},
  };
  fmt::print("\n| work | n | time to refuse | peak heap |\n|---|---|---|---|\n");
  bool right = true;
  for (const Cliff& refusal : refusals) {
    const Cost cost = cost_of(refusal, refusal.size);
    fmt::print("| {} | {} | {:.1f} s | {:.0f} MB |\n", refusal.name, refusal.size, cost.seconds,
               cost.bytes / 1e6);
    right = right && cost.right;
  }
  return right;
}

}  // namespace
}  // namespace osculate::benchmark

int main() { return osculate::benchmark::print_cliffs() && osculate::benchmark::print_refusals() ? 0 : 1; }
