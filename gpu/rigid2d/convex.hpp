#pragma once

// Proofs that two convex sets are apart: at one time, and for a while.

#include "gpu/rigid2d/slab.hpp"

namespace osculate::detail::device {

/// All within `radius` of the hull of some points of a body: a node's capsule, a face or a piece.
struct Convex {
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

/// The point that lies furthest along a direction.
OSCULATE_PORTABLE Vector furthest(const Convex& set, Vector way) {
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
  return cross(side, p) / dot(side, side) * across(side);
}

/// Rounds of the search for an axis. It is the planar form of Gilbert, Johnson and Keerthi's.
inline constexpr int axis_rounds = 24;

/// A unit vector from the owner's set towards the other. The choice needs no proof: any would give valid
/// bounds.
OSCULATE_OUTLINED Vector choose_axis(const Convex& own, const Convex& other, const View& view) {
  if (own.half_plane) return {own.corners[0].normal_x, own.corners[0].normal_y};
  Vector p = view.place(other.first) - own.first;
  Vector q = p;
  Vector axis = p;
  for (int round = 0; round < axis_rounds; ++round) {
    const Vector lowest =
        view.place(furthest(other, turned_back(-1 * axis, view.turn))) - furthest(own, axis);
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
struct Facing {
  /// The height of the owner's set along an axis, with all that must be added to it to be clear.
  OSCULATE_PORTABLE double top(const Slab& slab, Vector axis) const {
    return dot(axis, furthest(own, axis)) + (own.radius + other.radius + separation) + slab.value_error;
  }

  int owner;
  const Convex& own;
  const Convex& other;
  double separation;
};

/// The larger set is the owner's, since its sides give the better axes.
OSCULATE_PORTABLE Facing face_off(const Convex& a, const Convex& b, double separation) {
  const bool by_b =
      b.half_plane || (!a.half_plane && size_of(a.second - a.first) < size_of(b.second - b.first));
  return by_b ? Facing{1, b, a, separation} : Facing{0, a, b, separation};
}

OSCULATE_PORTABLE bool are_apart(const Slab& slab, const Facing& sets, double t) {
  const View view = view_at(slab.column, sets.owner, t);
  const Vector axis = choose_axis(sets.own, sets.other, view);
  const Vector lowest = furthest(sets.other, turned_back(-1 * axis, view.turn));
  return dot(axis, view.place(lowest)) - sets.top(slab, axis) > slab.value_error;
}

/// A time up to which two capsules stay apart from `t`: that itself if nothing is proved. It stops early once
/// it is past `limit`.
OSCULATE_OUTLINED double apart_until(const Slab& slab, const Facing& sets, double t, double limit) {
  for (int round = 0; round < 3 && t <= limit; ++round) {
    const View view = view_at(slab.column, sets.owner, t);
    const Vector axis = choose_axis(sets.own, sets.other, view);
    const double top = sets.top(slab, axis);
    double soonest = out_of_reach;
    for (int i = 0; i < 2; ++i) {
      const Vector arm = sets.other.point(i);
      const double value = dot(axis, view.place(arm)) - top;
      if (!(value > slab.value_error)) return t;
      const double slope = dot(axis, view.pace(arm)) - slab.slope_error;
      soonest = minimum(soonest, root_of(inverse_root(value, slope, -slab.bend(sets.owner, arm))));
    }
    t += maximum(soonest - slab.time_error, 0);
  }
  return t;
}

}  // namespace osculate::detail::device
