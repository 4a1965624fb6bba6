#include "ccd/rigid3d/depth/pair_gap.hpp"

#include "ccd/rigid3d/gap/axis_finder.hpp"

namespace osculate::detail::rigid3d {
namespace {

/// The axes that may set the signed distance of two cores. The gap along any direction is a lower bound on
/// that distance, and rules out the axes whose own gap is less.
std::vector<Axis> best_axes(BodyPair& bodies, PiecePair pair, const MotionBounds& motion_bounds,
                            const Separation& separation) {
  const Pieces pieces = bodies.pieces(pair);
  const auto finder_from = [&](double level) {
    return AxisFinder(bodies, pair, motion_bounds, Clearance(level), AxisFinder::Wanted::at_least_level);
  };
  double level = separation.gap().lo;
  std::vector<Axis> axes =
      finder_from(level).find(separation, std::max(-level, separation.most_distance()), true);
  for (const Axis& axis : axes) {
    if (finder_from(level).may_matter(axis))
      level = std::max(level,
                       separation.along(unit(direction_model(axis, pieces, motion_bounds).value)).gap().lo);
  }
  const AxisFinder finder = finder_from(level);
  std::erase_if(axes, [&finder](const Axis& axis) { return !finder.may_matter(axis); });
  return axes;
}

}  // namespace

PairGap gap_of_pair(Snapshot& now, PiecePair pair, const Dyadic& u) {
  BodyPair& bodies = now.bodies();
  const Pieces pieces = bodies.pieces(pair);
  const Separation separation(pieces, now.motion_bounds(), bodies.budget());
  PairGap best{pair, {}, {}, std::nullopt};
  for (const Axis& axis : best_axes(bodies, pair, now.motion_bounds(), separation)) {
    if (!now.is_valid(axis, Side::at)) continue;
    const Enclosure<Dyadic> gap = precise_gap(axis, pieces, bodies.motion(), u, bodies.budget());
    const Dyadic most = best.axis ? std::max(best.gap.hi, gap.hi) : gap.hi;
    if (!best.axis || gap.lo > best.gap.lo) std::tie(best.gap, best.axis) = std::pair(gap, axis);
    best.gap.hi = most;
  }
  best.normal = best.axis ? now.normal(*best.axis, Side::at) : across_line(pieces, now.motion_bounds());
  const Dyadic clearance = bodies.clearance(pair).exact;
  best.gap = best.gap - Enclosure<Dyadic>(clearance, clearance);
  return best;
}

}  // namespace osculate::detail::rigid3d
