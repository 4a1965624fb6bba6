#include "ccd/rigid3d/advance/overlap.hpp"

#include "ccd/rigid3d/advance/expanding_polytope.hpp"
#include "ccd/rigid3d/advance/simplex.hpp"

namespace osculate::detail::rigid3d {
namespace {

/// The gap of cores that are apart, within 4εL. GJK's axis bounds it from below, and its points from above.
OSCULATE_SHARED_CALL std::optional<CoreGap> gap_of_apart(const Task& task, const Approach& start) {
  const std::optional<Simplex> simplex = starting_simplex(task);
  if (!simplex) return {};
  const Vec3 normal = unit(simplex->axis);
  const double gap = gap_along(start, normal);
  // The direction between points that are nearer is too ill-conditioned to report.
  if (!(gap > least_measured_depth(start) && distance_above(*simplex) < gap + 4 * simplex->error)) return {};
  return CoreGap{gap, normal};
}

OSCULATE_SHARED std::optional<CoreGap> gap_of_cores(const Task& task, const Approach& start) {
  if (start.a.part->is_half_space) {
    const Vec3 normal = start.a.part->polytope->faces[0].normal;
    return CoreGap{gap_along(start, normal), normal};
  }
  const std::optional<CoreGap> apart =
      start.clearance > 0 ? gap_of_apart(task, start) : std::optional<CoreGap>();
  return apart ? apart : gap_of_overlap(start);
}

}  // namespace

OSCULATE_SHARED void write_overlap(const Approach& start, double depth, Vec3 normal, Verdict& verdict) {
  write_miss(start.t, verdict);
  verdict.status = Status::overlap;
  verdict.depth = depth;
  verdict.normal = (start.is_swapped ? -1 : 1) * start.to_world.turned(normal);
}

OSCULATE_SHARED_CALL bool settle_overlap(const Task& task, const Approach& start, Verdict& verdict) {
  const std::optional<CoreGap> gap = gap_of_cores(task, start);
  if (!gap) return false;
  const double depth = start.clearance - gap->value;
  const double bodies = start.a.arm + start.b.arm + start.clearance + depth;
  if (!(depth > least_measured_depth(start) && 4 * start.epsilon * start.size < 1e-9 * bodies)) return false;
  write_overlap(start, depth, gap->normal, verdict);
  return true;
}

}  // namespace osculate::detail::rigid3d
