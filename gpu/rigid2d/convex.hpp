#pragma once

// Proofs that two convex sets are apart: at one time, and for a while.

#include "gpu/rigid2d/time_span.hpp"

namespace osculate::detail::device {

/// All within `radius` of the hull of some points of a body: a node's capsule, a face or a piece.
struct ConvexSet {
  OSCULATE_PORTABLE Vector point(int i) const {
    return i == 0 ? first : i == 1 ? second : Vector{corners[i].x, corners[i].y} - origin;
  }

  Vector first;  ///< From the centre of rotation, as is the next.
  Vector second;
  double radius = 0;
  int count = 2;
  HullCorners corners{};    ///< Needed for more than two points, and for a half-plane.
  Vector origin{0, 0};      ///< The centre of rotation.
  bool half_plane = false;  ///< All behind its first corner's face.
};

/// The support function: the point that lies furthest along a direction.
OSCULATE_PORTABLE Vector support(const ConvexSet& set, Vector way) {
  Vector best = set.first;
  for (int i = 1; i < set.count; ++i)
    best = pick(dot(way, best) < dot(way, set.point(i)), set.point(i), best);
  return best;
}

/// The point of a segment that is nearest to the origin. Inside the segment, its direction is as good as the
/// segment's own, however near it is.
OSCULATE_PORTABLE Vector nearest_on(Vector p, Vector q) {
  const Vector side = q - p;
  if (dot(side, p) >= 0) return p;
  if (dot(side, q) <= 0) return q;
  return cross(side, p) / dot(side, side) * perpendicular(side);
}

/// The most rounds of the search for a separating axis. That search is the planar form of the distance
/// algorithm of Gilbert, Johnson and Keerthi (GJK).
inline constexpr int axis_rounds = 24;

/// A unit vector from the owner's set towards the other. The choice needs no proof: any would give valid
/// bounds.
OSCULATE_OUTLINED Vector choose_axis(const ConvexSet& own, const ConvexSet& other, const RelativePose& pose) {
  if (own.half_plane) return {own.corners[0].normal_x, own.corners[0].normal_y};
  Vector p = pose.place(other.first) - own.first;
  Vector q = p;
  Vector axis = p;
  for (int round = 0; round < axis_rounds; ++round) {
    const Vector lowest = pose.place(support(other, unrotated(-1 * axis, pose.turn))) - support(own, axis);
    const Vector by_p = nearest_on(p, lowest);
    const Vector by_q = nearest_on(q, lowest);
    const bool keep_p = dot(by_p, by_p) < dot(by_q, by_q);
    const Vector nearer = pick(keep_p, by_p, by_q);
    if (!(dot(nearer, nearer) < dot(axis, axis))) break;
    axis = nearer;
    (keep_p ? q : p) = lowest;
  }
  const double square = dot(axis, axis);
  return square > 1e-200 ? 1 / square_root(square) * axis : Vector{1, 0};
}

/// Two sets, of which the owner's is at rest. A half-plane must be the owner's.
struct SetPair {
  /// The height of the owner's set along an axis, with all that must be added to it to be clear.
  OSCULATE_PORTABLE double top(const SpanBounds& span, Vector axis) const {
    return dot(axis, support(own, axis)) + (own.radius + other.radius + separation) + span.value_error;
  }

  int owner;
  const ConvexSet& own;
  const ConvexSet& other;
  double separation;
};

/// The larger set is the owner's, since its sides give the better axes.
OSCULATE_PORTABLE SetPair as_set_pair(const ConvexSet& a, const ConvexSet& b, double separation) {
  const bool by_b =
      b.half_plane || (!a.half_plane && size_of(a.second - a.first) < size_of(b.second - b.first));
  return by_b ? SetPair{1, b, a, separation} : SetPair{0, a, b, separation};
}

OSCULATE_PORTABLE bool are_apart(const SpanBounds& span, const SetPair& sets, double t) {
  const RelativePose pose = relative_pose_at(span.column, sets.owner, t);
  const Vector axis = choose_axis(sets.own, sets.other, pose);
  const Vector lowest = support(sets.other, unrotated(-1 * axis, pose.turn));
  return dot(axis, pose.place(lowest)) - sets.top(span, axis) > span.value_error;
}

/// Conservative advancement: a time up to which two capsules stay apart from `t` on, or `t` if nothing is
/// proved. It stops early once it is past `limit`.
OSCULATE_OUTLINED double apart_until(const SpanBounds& span, const SetPair& sets, double t, double limit) {
  for (int round = 0; round < 3 && t <= limit; ++round) {
    const RelativePose pose = relative_pose_at(span.column, sets.owner, t);
    const Vector axis = choose_axis(sets.own, sets.other, pose);
    const double top = sets.top(span, axis);
    double soonest = out_of_reach;
    for (int i = 0; i < 2; ++i) {
      const Vector arm = sets.other.point(i);
      const double value = dot(axis, pose.place(arm)) - top;
      if (!(value > span.value_error)) return t;
      const double slope = dot(axis, pose.velocity_of(arm)) - span.slope_error;
      soonest = minimum(soonest, root_of(inverse_root(value, slope, -span.bend(sets.owner, arm))));
    }
    t += maximum(soonest - span.time_error, 0);
  }
  return t;
}

}  // namespace osculate::detail::device
