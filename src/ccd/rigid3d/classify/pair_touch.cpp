#include "ccd/rigid3d/classify/pair_touch.hpp"

#include "ccd/rigid3d/gap/axis_finder.hpp"

#include <algorithm>

namespace osculate::detail::rigid3d {
namespace {

/// Whether two axes are each other's reverse at all times.
bool are_opposite(const Axis& x, const Axis& y, const Pieces& pieces) {
  if (x.kind != y.kind) return false;
  if (x.kind == Axis::Kind::face_vertex)
    return x.owner == y.owner && x.own != y.own && pieces[x.owner]->dimension == 2;
  return x.kind == Axis::Kind::edge_edge && x.owner != y.owner && x.own == y.other && x.other == y.own;
}

}  // namespace

State examine_pair(Snapshot& now, PiecePair pair, PairTouch& touch) {
  BodyPair& bodies = now.bodies();
  const MotionBounds& motion_bounds = now.motion_bounds();
  if (bodies.are_spheres_apart(pair, motion_bounds)) return State::apart;
  const Pieces pieces = bodies.pieces(pair);
  const Clearance clearance = bodies.clearance(pair);
  const Interval level = range_of(clearance.rounded);
  const Separation separation(pieces, motion_bounds, bodies.budget());
  if (separation.gap().lo > level.hi) return State::apart;
  const double most_distance = separation.most_distance();
  const bool has_half_space = pieces[0]->half_space || pieces[1]->half_space;
  if ((has_half_space ? separation.gap().hi : most_distance) < level.lo) return State::penetrating;

  // Unless the pieces penetrate, their signed distance is within this reach, so its axis is among those
  // found.
  AxisFinder finder(bodies, pair, motion_bounds, clearance, AxisFinder::Wanted::at_least_level);
  touch = {pair, {}, {}};
  for (const Axis& axis : finder.find(separation, std::max(magnitude(level), most_distance),
                                      needs_vertex_axes(pieces, clearance))) {
    if (!now.has_direction(axis, Side::at)) {
      // With a clearance, a vertex that lies on the other core is deep inside the rounded piece.
      if (axis.is_planar() || clearance.exact.is_zero()) touch.degenerate.push_back(axis);
      continue;
    }
    const int sign = now.gap_term(axis, Side::at).sign;
    if (sign < 0 || !now.is_supported(axis, Side::at)) continue;
    if (sign > 0) return State::apart;
    touch.axes.push_back(axis);
  }
  // Points and segments on one line have no axis when they meet, and no interior to be in.
  const bool are_linear =
      std::max(pieces[0]->dimension, pieces[1]->dimension) < 2 && clearance.exact.is_zero();
  return !touch.axes.empty() || are_linear ? State::touching : State::penetrating;
}

LeadingAxis leading_axis_of(Snapshot& now, const PairTouch& touch, Side side) {
  LeadingAxis best;
  for (const std::vector<Axis>* axes : {&touch.axes, &touch.degenerate}) {
    for (const Axis& axis : *axes) {
      if (!now.has_direction(axis, side)) continue;
      const TaylorTerm term = now.gap_term(axis, side);
      if ((best.axis == nullptr || is_lower(best.term, term, side)) && now.is_supported(axis, side))
        best = {term, &axis};
    }
  }
  return best;
}

// The Minkowski difference must be flat at the instant. All planar axes then lie along one line, and the
// pieces pass if they are apart along one of its directions before, and along the other after.
LeadingAxis passing_through(Snapshot& now, const PairTouch& touch) {
  const Pieces pieces = now.bodies().pieces(touch.pair);
  const auto has_opposite = [&](const Axis& x) {
    now.bodies().budget().spend(touch.axes.size() / 16);
    return std::ranges::any_of(touch.axes, [&](const Axis& y) { return are_opposite(x, y, pieces); });
  };
  if (!are_thin(pieces) || !now.bodies().clearance(touch.pair).exact.is_zero() ||
      std::ranges::none_of(touch.axes, has_opposite))
    return {};
  // For each side of the instant, an axis along which they are apart in each of the two directions. At the
  // rim of the difference there can be both, since the axes tilt differently.
  const Vec3 line = now.normal(touch.axes.front(), Side::at);
  std::array<const Axis*, 2> arrivals{};
  std::array<LeadingAxis, 2> departures{};
  for (const Axis& axis : touch.axes) {
    // The two are parallel, so their dot product is 1 or -1 but for the small error of each.
    const std::size_t way = dot(now.normal(axis, Side::at), line) > 0 ? 0 : 1;
    if (now.gap_term(axis, Side::before).sign > 0 && now.is_supported(axis, Side::before))
      arrivals[way] = &axis;
    const TaylorTerm after = now.gap_term(axis, Side::after);
    if (after.sign > 0 && is_lower(departures[way].term, after, Side::after) &&
        now.is_supported(axis, Side::after))
      departures[way] = {after, &axis};
  }
  for (const std::size_t way : {0U, 1U}) {
    if (arrivals[way] == nullptr || departures[1 - way].axis == nullptr) continue;
    // How far they have passed is their gap along the line. A faster parting to the side does not count.
    TaylorTerm term = departures[1 - way].term;
    term.sign = -1;
    return {term, arrivals[way]};
  }
  return {};
}

}  // namespace osculate::detail::rigid3d
