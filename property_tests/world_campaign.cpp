// Runs a range of seeded scenes past the judge, or writes one of them as a file for `osculate simulate`.

#include "world_judge.hpp"

#include <algorithm>
#include <charconv>
#include <iostream>

namespace osculate::test::trials {
namespace {

struct Cost {
  std::uint64_t seed;
  world::Statistics statistics;
};

std::optional<std::uint64_t> whole_number(std::string_view text) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return number;
}

void print_seed(std::uint64_t seed, const Trial& trial) {
  std::cout << "seed " << seed << " (" << trial.label << ", bound " << trial.scene.max_penetration << "): ";
}

void print_slowest(std::vector<Cost> costs) {
  std::ranges::stable_sort(costs, std::greater{}, [](const Cost& cost) {
    return cost.statistics.steps + cost.statistics.rejected_steps;
  });
  std::cout << "\nThe slowest:\n";
  for (const auto& [seed, statistics] : std::span(costs).first(std::min<std::size_t>(costs.size(), 10))) {
    print_seed(seed, make_trial(seed));
    std::cout << statistics.steps << " steps, " << statistics.rejected_steps << " rejected, "
              << statistics.impacts << " impacts\n";
  }
}

bool run_campaign(std::uint64_t first, std::uint64_t count) {
  std::vector<Cost> costs;
  std::map<std::string, int> kinds;
  std::size_t failures = 0;
  std::size_t steps = 0;
  for (std::uint64_t seed = first; seed - first < count; ++seed) {
    const Trial trial = make_trial(seed);
    const Outcome outcome = run_trial(trial);
    costs.push_back({seed, outcome.statistics});
    steps += outcome.statistics.steps;
    if (outcome.complaint().empty()) continue;
    ++failures;
    for (const auto& fault : outcome.faults) ++kinds[fault.first];
    if (!outcome.stop.empty()) ++kinds["stop"];
    print_seed(seed, trial);
    std::cout << outcome.complaint() << '\n' << std::flush;
  }
  print_slowest(costs);
  std::cout << '\n' << failures << " of " << count << " scenes failed, in " << steps << " steps\n";
  for (const auto& [kind, scenes] : kinds) std::cout << kind << ": " << scenes << '\n';
  return failures == 0;
}

int campaign_command(const std::vector<std::string_view>& arguments) {
  if (arguments.size() == 2) {
    const std::optional<std::uint64_t> first = whole_number(arguments[0]);
    const std::optional<std::uint64_t> second = whole_number(arguments[1]);
    if (first && second) return run_campaign(*first, *second) ? 0 : 1;
    if (arguments[0] == "--json" && second) {
      std::cout << to_json(make_trial(*second)) << '\n';
      return 0;
    }
  }
  std::cerr
      << "usage: osculate_world_campaign FIRST_SEED COUNT\n       osculate_world_campaign --json SEED\n";
  return 2;
}

}  // namespace
}  // namespace osculate::test::trials

int main(int argc, char** argv) { return osculate::test::trials::campaign_command({argv + 1, argv + argc}); }
