// Times osculate beside Bullet on the same queries in space, and holds both against the spectral method.

#include "bullet_peer.hpp"
#include "program.hpp"
#include "space_workloads.hpp"
#include "timing.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <string>

namespace osculate::benchmark {
namespace {

/// The spectral method is slow, so it judges only one query in this many.
constexpr std::size_t judged_one_in = 4;

/// How one side's times compare with the true ones.
class Accuracy {
 public:
  /// `time` is infinite for a miss.
  void add(const space::Impact& truth, double time) {
    const bool is_hit = truth.status == Status::hit;
    if (is_hit && std::isinf(time)) ++missed_;
    if (!is_hit && !std::isinf(time)) ++invented_;
    if (is_hit && !std::isinf(time)) errors_.push_back(std::abs(time - truth.t.lo));
  }

  [[nodiscard]] bool is_right() const {
    return missed_ + invented_ == 0 &&
           std::ranges::all_of(errors_, [](double error) { return error <= 1e-9; });
  }

  [[nodiscard]] std::string cells() {
    if (errors_.empty()) errors_.push_back(0);
    std::ranges::sort(errors_);
    return fmt::format("{} / {} | {:.0e} / {:.0e}", missed_, invented_, errors_[errors_.size() / 2],
                       errors_.back());
  }

 private:
  std::size_t missed_ = 0;
  std::size_t invented_ = 0;
  std::vector<double> errors_;
};

/// Prints a row of times, and adds one of accuracy to `accuracies`. Returns whether osculate was right.
bool time_regime(const SpaceRegime& regime, std::size_t count, std::string& accuracies) {
  const std::vector<space::Query> queries = generate(regime, count);
  std::vector<space::Impact> impacts(count);
  std::vector<double> times(count);
  const Peer bullet = make_bullet(queries);
  BatchStats stats;
  const std::vector<double> ns =
      time_in_turns({[&] { bullet.run(times); },
                     [&] {
                       std::ranges::transform(queries, impacts.begin(),
                                              [](const space::Query& q) { return time_of_impact(q); });
                     },
                     [&] { stats = time_of_impact(queries, impacts, {.threads = 1}); }},
                    count, 5);
  fmt::print("| `{}` | {:.1f} | {:.2f} | **{:.1f}×** | {:.1f}× | {} |\n", regime.name, ns[0] / 1000,
             ns[2] / 1000, ns[0] / ns[2], ns[0] / ns[1], count - stats.filter);
  std::fflush(stdout);

  Accuracy ours;
  Accuracy theirs;
  std::size_t hits = 0;
  for (std::size_t i = 0; i < count; i += judged_one_in) {
    space::Query query = queries[i];
    query.settings.tolerance = 1e-13;
    const space::Impact truth = time_of_impact(query, Method::spectral);
    hits += truth.status == Status::hit ? 1 : 0;
    ours.add(truth,
             impacts[i].status == Status::hit ? impacts[i].t.lo : std::numeric_limits<double>::infinity());
    theirs.add(truth, times[i]);
  }
  accuracies += fmt::format("| `{}` | {} | {} | {} |\n", regime.name, hits, ours.cells(), theirs.cells());
  return ours.is_right() && stats.errors == 0;
}

bool are_alike(const space::Impact& x, const space::Impact& y) {
  return x.status == y.status && x.t.lo <= y.t.hi && y.t.lo <= x.t.hi && x.features == y.features &&
         x.transition == y.transition && x.contacts.size() == y.contacts.size() &&
         std::abs(x.depth - y.depth) <= 1e-9;
}

/// Prints a row of times, in units of a query of the regime `frame`. Returns whether the spectral method
/// agrees.
bool time_contacts(const ContactRegime& regime, std::span<const space::Query> frame) {
  const std::size_t count = frame.size();
  const std::vector<space::Query> queries = generate(regime, count);
  std::vector<space::Impact> impacts(count);
  BatchStats stats;
  const auto singly = [&](std::span<const space::Query> all) {
    std::ranges::transform(all, impacts.begin(), [](const space::Query& q) { return time_of_impact(q); });
  };
  const std::vector<double> ns = time_in_turns(
      {[&] { singly(frame); }, [&] { time_of_impact(frame, impacts, {.threads = 1}); },
       [&] { singly(queries); }, [&] { stats = time_of_impact(queries, impacts, {.threads = 1}); }},
      count, 5);
  const std::size_t judged = (count + judged_one_in - 1) / judged_one_in;
  bool is_right = true;
  const auto judge = [&] {
    for (std::size_t i = 0; i < judged; ++i)
      is_right = are_alike(impacts[i], time_of_impact(queries[i], Method::spectral)) && is_right;
  };
  const double spectral = time_in_turns({judge}, judged, 1)[0];
  fmt::print("| `{}` | {:.0f} | {:.2f} | **{:.1f}** | {:.1f} | {} |\n", regime.name, spectral / 1000,
             ns[3] / 1000, ns[3] / ns[1], ns[2] / ns[0], count - stats.filter);
  std::fflush(stdout);
  return is_right;
}

int time_space(std::span<char*> arguments) {
  const long count = arguments.size() > 1 ? std::strtol(arguments[1], nullptr, 10) : 20'000;
  if (count <= 0 || arguments.size() > 2) {
    std::cerr << "usage: osculate_space_benchmark [QUERIES]\n";
    return 2;
  }
  fmt::print(
      "| regime | Bullet, µs | batch, µs | in a batch | singly | left to the exact stages "
      "|\n|---|---|---|---|---|---|\n");
  std::string accuracies;
  bool is_right = true;
  for (const SpaceRegime& regime : space_regimes)
    is_right = time_regime(regime, static_cast<std::size_t>(count), accuracies) && is_right;
  fmt::print(
      "\n| regime | hits | osculate: missed / invented | median / worst error of time | Bullet: missed / "
      "invented | median / worst error of time |\n|---|---|---|---|---|---|\n{}",
      accuracies);

  fmt::print(
      "\n| regime | spectral, µs | batch, µs | `frame` queries, in a batch | singly | left to the exact "
      "stages "
      "|\n|---|---|---|---|---|---|\n");
  const std::vector<space::Query> frame = generate(space_regimes[0], static_cast<std::size_t>(count));
  for (const ContactRegime& regime : contact_regimes) is_right = time_contacts(regime, frame) && is_right;
  return is_right ? 0 : 1;
}

}  // namespace
}  // namespace osculate::benchmark

int main(int argc, char** argv) {
  return osculate::benchmark::run_program(osculate::benchmark::time_space, argc, argv);
}
