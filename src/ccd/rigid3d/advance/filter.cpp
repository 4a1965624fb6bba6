// The filter on one query. Shapes of a few parts are taken a pair of parts at a time.

#include "ccd/rigid3d/advance/filter.hpp"

#include "ccd/rigid3d/advance/task.hpp"
#include "ccd/rigid3d/advance/tree_search.hpp"
#include "ccd/rigid3d/motion/kinematics.hpp"
#include "core/environment.hpp"

namespace osculate::detail::rigid3d {
namespace {

/// Up to this many pairs of parts, trying them all is as fast as a search of the hierarchies, and needs no
/// memory.
constexpr std::size_t most_pairs = 16;
/// Every pair costs a query of its own, and about a step for each radian. Past this many of those, the query
/// is left to the exact stages, which count their work against a budget.
constexpr double most_pair_steps = 0x1p16;

class PartPairs {
 public:
  PartPairs(const space::Body& a, const space::Body& b, RunTask run) : a_(a), b_(b), run_(run) {}

  /// A hit of one pair is that of the bodies if all other pairs are apart until its bracket ends.
  std::optional<double> answer(const Settings& settings, space::Impact& impact) const {
    space::Impact first;
    first.t = {infinity, infinity};
    space::Impact latest;
    double others_clear_until = infinity;
    const bool is_started = all_pairs(settings, [&](const Task& task) {
      if (const std::optional<double> clear_until = run_(task, latest)) {
        others_clear_until = std::min(others_clear_until, *clear_until);
        return *clear_until > settings.window.lo;
      }
      if (latest.status == Status::miss) return true;
      if (latest.t.lo < first.t.lo) std::swap(first, latest);
      others_clear_until = std::min(others_clear_until, latest.t.lo);
      return true;
    });
    if (!is_started) return settings.window.lo;
    if (first.status == Status::hit && first.t.hi <= others_clear_until && is_safe(first, settings)) {
      impact = std::move(first);
      return std::nullopt;
    }
    const double clear_until = std::min(first.t.lo, others_clear_until);
    if (clear_until < infinity) return clear_until;
    write_miss(settings.window.hi, impact);
    return std::nullopt;
  }

 private:
  template <class Test>
  [[nodiscard]] bool all_pairs(const Settings& settings, Test test) const {
    for (const SupportTable& of_a : ShapeData::of(a_.shape).tables()) {
      for (const SupportTable& of_b : ShapeData::of(b_.shape).tables()) {
        if (!test(Task{{&of_a, &of_b}, {&a_.motion, &b_.motion}, &settings})) return false;
      }
    }
    return true;
  }

  /// Whether every pair's gap at the safe time of a hit exceeds the errors of the whole bodies' poses.
  [[nodiscard]] bool is_safe(const space::Impact& hit, Settings settings) const {
    const double t = hit.t_safe;
    const auto span_of = [](const space::Body& body) {
      return ShapeData::of(body.shape).reach() + taxicab(body.motion.centre);
    };
    const Vec3 between = space::pose_at(b_.motion, t).position - space::pose_at(a_.motion, t).position;
    const double lever = taxicab(between) + span_of(a_) + span_of(b_);
    settings.window = {t, t};
    settings.separation =
        above(settings.separation + inflated(pose_error(a_, t, lever) + pose_error(b_, t, lever)));
    space::Impact miss;
    return all_pairs(settings, [&](const Task& task) { return !run_(task, miss); });
  }

  const space::Body& a_;
  const space::Body& b_;
  RunTask run_;
};

std::optional<double> run_with(RunTask run, const space::Body& a, const space::Body& b,
                               const Settings& settings, space::Impact& impact) {
  const DefaultEnvironment environment;
  if (!ShapeData::of(a.shape).meshes().empty() || !ShapeData::of(b.shape).meshes().empty())
    return search_trees(a, b, settings, impact);
  const std::span of_a = ShapeData::of(a.shape).tables();
  const std::span of_b = ShapeData::of(b.shape).tables();
  const std::size_t pairs = of_a.size() * of_b.size();
  if (pairs == 1) {
    const Task task{{of_a.data(), of_b.data()}, {&a.motion, &b.motion}, &settings};
    const std::optional<double> clear_until = run(task, impact);
    return clear_until ? resume(run, task, *clear_until, impact) : std::nullopt;
  }
  if (pairs > most_pairs) return search_trees(a, b, settings, impact);
  const double angle = (fastest_turning(a.motion) + fastest_turning(b.motion)) *
                       std::abs(settings.window.hi - settings.window.lo);
  const bool is_cheap = static_cast<double>(pairs) * (1 + angle) <= most_pair_steps;
  if (pairs == 0 || !is_cheap || has_slop(settings)) return settings.window.lo;
  return PartPairs(a, b, run).answer(settings, impact);
}

}  // namespace

std::optional<double> run_filter(const space::Body& a, const space::Body& b, const Settings& settings,
                                 space::Impact& impact) {
  return run_with(run_single, a, b, settings, impact);
}

std::optional<double> run_filter_portably(const space::Body& a, const space::Body& b,
                                          const Settings& settings, space::Impact& impact) {
  return run_with(run_portably, a, b, settings, impact);
}

}  // namespace osculate::detail::rigid3d
