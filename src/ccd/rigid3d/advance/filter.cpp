// The filter on one query: it chooses between one pair of parts, a few pairs, and the hierarchies.

#include "ccd/rigid3d/advance/filter.hpp"

#include "ccd/rigid3d/advance/adapter.hpp"
#include "ccd/rigid3d/advance/part_pairs.hpp"
#include "ccd/rigid3d/advance/tree_search.hpp"
#include "core/environment.hpp"

namespace osculate::detail::rigid3d {
namespace {

/// A query of several parts that needs more steps is left to the exact stages, which count their work against
/// a budget.
constexpr double most_pair_steps = 0x1p16;

std::optional<double> run_on_parts(Runner runner, const space::Body& a, const space::Body& b,
                                   const Settings& settings, Verdict& verdict) {
  const ShapeData& of_a = ShapeData::of(a.shape);
  const ShapeData& of_b = ShapeData::of(b.shape);
  if (of_a.only_table() != nullptr && of_b.only_table() != nullptr) {
    const Task task{{of_a.only_table(), of_b.only_table()}, {&a.motion, &b.motion}, &settings};
    const std::optional<double> clear_until = run(runner, task, verdict);
    return clear_until ? resume(runner, task, *clear_until, verdict) : std::nullopt;
  }
  const PartPairs<OwnedSupportTable> pairs({of_a.tables(), of_a.reach(), &a.motion},
                                           {of_b.tables(), of_b.reach(), &b.motion}, runner);
  if (!(pairs.likely_steps(settings.window) <= most_pair_steps)) return settings.window.lo;
  return pairs.answer(settings, verdict);
}

std::optional<double> run_with(Runner runner, const space::Body& a, const space::Body& b,
                               const Settings& settings, space::Impact& impact) {
  const DefaultEnvironment environment;
  const ShapeData& of_a = ShapeData::of(a.shape);
  const ShapeData& of_b = ShapeData::of(b.shape);
  if (!of_a.meshes().empty() || !of_b.meshes().empty() ||
      of_a.tables().size() * of_b.tables().size() > most_pairs)
    return search_trees(a, b, settings, impact);
  WholeVerdict verdict;
  const std::optional<double> clear_until = run_on_parts(runner, a, b, settings, verdict);
  if (!clear_until) write_impact(verdict, impact);
  return clear_until;
}

}  // namespace

std::optional<double> run_filter(const space::Body& a, const space::Body& b, const Settings& settings,
                                 space::Impact& impact) {
  return run_with(Runner::simd, a, b, settings, impact);
}

std::optional<double> run_filter_portably(const space::Body& a, const space::Body& b,
                                          const Settings& settings, space::Impact& impact) {
  return run_with(Runner::portable, a, b, settings, impact);
}

}  // namespace osculate::detail::rigid3d
