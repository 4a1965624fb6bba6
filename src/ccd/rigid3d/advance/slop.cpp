#include "ccd/rigid3d/advance/slop.hpp"

#include "ccd/rigid3d/advance/expanding_polytope.hpp"
#include "ccd/rigid3d/advance/simplex.hpp"

namespace osculate::detail::rigid3d {
namespace {

OSCULATE_SHARED bool has_half_space(const Task& task) {
  return task.parts[0]->is_half_space || task.parts[1]->is_half_space;
}

/// A `Task::lift` that parts the cores while they overlap by up to `depth`. It is only a proposal.
OSCULATE_SHARED_CALL double lift_for(const Task& task, double depth) {
  if (!(depth >= 0) || has_half_space(task)) return 0;
  double inner_radii = 0;
  for (const SupportTable* part : task.parts) {
    if (part->is_solid) inner_radii -= height_above(*part->polytope, part->polytope->centre);
  }
  return inner_radii > 0 ? std::min(2 * depth / inner_radii + 0x1p-20, 1.0) : 0;
}

/// Contains the signed distance of the cores at the start.
OSCULATE_SHARED_CALL Interval starting_distance(const Task& task, const Approach& start) {
  const double error = start.epsilon * start.size;
  if (start.a.part->is_half_space)
    return around(gap_along(start, start.a.part->polytope->faces[0].normal), error);
  Task lifted = task;
  lifted.lift = lift_for(task, 4 * task.settings->slop - start.clearance);
  const std::optional<Simplex> simplex = starting_simplex(lifted);
  if (!simplex) return {-infinity, infinity};
  const Interval distance{gap_along(start, unit(simplex->axis)) - error, distance_above(*simplex)};
  if (std::min(distance.hi, start.clearance) - distance.lo < 8 * error) return distance;
  const std::optional<CoreGap> overlap = gap_of_overlap(start);
  return overlap ? around(overlap->value, 4 * error) : distance;
}

}  // namespace

OSCULATE_SHARED_CALL std::optional<double> run_with_slop(Runner runner, const Task& task,
                                                         const Approach& start, double apart_until,
                                                         Verdict& verdict) {
  const double slop = task.settings->slop;
  Settings settings = *task.settings;
  settings.slop = 0;
  Task sunk{task.parts, task.motions, &settings, slop};
  if (!(apart_until > settings.window.lo)) {
    const Interval distance = starting_distance(task, start);
    sunk.sink = std::max(slop, below(slop + below(start.clearance - distance.hi)));
    sunk.sink_error = above(std::max(slop, above(slop + above(start.clearance - distance.lo))) - sunk.sink);
  }

  // Two cores without an interior cross with no depth at all, which the gap along an axis does not see.
  const bool cores_stay_apart = inflated(sunk.sink) < start.clearance;
  if (!cores_stay_apart && !task.parts[0]->is_solid && !task.parts[1]->is_solid) return apart_until;
  sunk.lift = lift_for(task, sunk.sink - start.clearance);
  const std::optional<double> sunk_until = run(runner, sunk, verdict);
  if (!sunk_until) return {};
  const double clear_until = std::max(*sunk_until, apart_until);
  return sunk.lift > 0 ? run_sunk(sunk, clear_until, verdict) : clear_until;
}

}  // namespace osculate::detail::rigid3d
