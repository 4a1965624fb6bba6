#pragma once

// Finds the best separating axis of two hulls by walking around their Minkowski difference, as rotating
// calipers do. The Minkowski difference is the convex polygon of all vectors from a point of one hull to a
// point of the other. Its sides are the faces of both hulls, in the order of their normals. The gap across a
// face is the distance by which the origin lies outside that side.

#include "ccd/rigid2d/advance/scalar.hpp"

namespace osculate::detail::scalar {

/// The transform from the other body's frame to the frame of `owner`, the body that has the axis.
struct OtherFrame {
  OSCULATE_PORTABLE OtherFrame(const HullPair& pair, Column column, int owner)
      : turn{column[row::relative_turn], column[row::relative_turn + 1] * sign_of_body(owner)},
        origin{of_body(column, row::centre, row::centre + 2, owner),
               of_body(column, row::centre + 1, row::centre + 3, owner)} {
    if (pair.has_centres)
      origin = origin + vector_of(pair.centres[owner]) - rotated(vector_of(pair.centres[1 - owner]), turn);
  }

  OSCULATE_PORTABLE Vector place(const HullCorner& corner) const {
    return origin + rotated(place_of(corner), turn);
  }

  Vector turn;
  Vector origin;
};

/// A face, and the height above it of a vertex of the other hull. That vertex is the lowest, unless rounding
/// misled the search. So apart from its own rounding error, `gap` is never below the true gap across the
/// face.
struct BestFace {
  int owner;
  int face;
  double gap;
  int vertex = 0;  ///< That vertex, if the search knows it.
};

/// The faces that a search leaves out: at most one of each body, and -1 for none.
struct SkippedFaces {
  int of_a = -1;
  int of_b = -1;
};

/// The support function: the corner that lies furthest in a direction, found by hill climbing from `corner`.
OSCULATE_PORTABLE int climb_to_support(const Hull& hull, Vector direction, int corner) {
  if (hull.count == 1) return 0;
  // The rounded normals of a sliver can all lie on one side of the direction, so the number of moves is
  // limited.
  int moves = hull.count;
  while (cross(normal_of(hull.corners[corner]), direction) > 0 && --moves > 0) corner = hull.next(corner);
  while (cross(normal_of(hull.corners[hull.previous(corner)]), direction) < 0 && --moves > 0)
    corner = hull.previous(corner);
  return corner;
}

/// The support function when no nearby corner is known. It climbs from the best of eight evenly spaced
/// corners.
OSCULATE_PORTABLE int support_corner(const Hull& hull, Vector direction) {
  int best = 0;
  double most = -out_of_reach;
  for (int k = 0; k < 8; ++k) {
    const int i = k * hull.count / 8;
    const double height = dot(direction, place_of(hull.corners[i]));
    best = height > most ? i : best;
    most = maximum(height, most);
  }
  return climb_to_support(hull, direction, best);
}

/// A position on the Minkowski difference: one of its corners, which is a pair of corners of the two hulls.
/// All vectors are in the frame of body 0.
class MinkowskiCursor {
 public:
  /// Starts at the corner that lies furthest in a direction.
  /// @pre Neither hull is a half-plane, and at most one is a point.
  OSCULATE_PORTABLE MinkowskiCursor(const HullPair& pair, const OtherFrame& frame, Vector direction)
      : a_(pair.hull(0)),
        b_(pair.hull(1)),
        frame_(frame),
        direction_(direction),
        i_(support_corner(a_, direction)),
        j_(support_corner(b_, -unrotated(direction, frame.turn))),
        faces_of_a_(a_.count == 1 ? 0 : a_.count),
        faces_of_b_(b_.count == 1 ? 0 : b_.count) {}

  /// Whether every face has been crossed. Until then, each move crosses a new face.
  OSCULATE_PORTABLE bool has_gone_around() const { return faces_of_a_ + faces_of_b_ == 0; }

  /// Moves to the next corner anticlockwise or clockwise, and returns the face that it crossed.
  template <bool anticlockwise>
  OSCULATE_PORTABLE BestFace move() {
    const int face_a = anticlockwise ? i_ : a_.previous(i_);
    const int face_b = anticlockwise ? j_ : b_.previous(j_);
    const Vector normal_a = normal_of(a_.corners[face_a]);
    const Vector normal_b = -rotated(normal_of(b_.corners[face_b]), frame_.turn);
    // The cross product cannot order two normals that are half a turn apart.
    const bool b_is_nearer = dot(normal_a, normal_b) < 0 ? dot(normal_b - normal_a, direction_) > 0
                                                         : (cross(normal_a, normal_b) < 0) == anticlockwise;
    const bool of_b = faces_of_a_ == 0 || (faces_of_b_ > 0 && b_is_nearer);
    direction_ = pick(of_b, normal_b, normal_a);
    const double gap = dot(direction_, frame_.place(b_.corners[j_]) - place_of(a_.corners[i_]));
    const int vertex = of_b ? i_ : j_;
    i_ = of_b ? i_ : anticlockwise ? a_.next(i_) : face_a;
    j_ = !of_b ? j_ : anticlockwise ? b_.next(j_) : face_b;
    faces_of_a_ -= of_b ? 0 : 1;
    faces_of_b_ -= of_b ? 1 : 0;
    return {of_b ? 1 : 0, of_b ? face_b : face_a, gap, vertex};
  }

  /// Moves on for as long as the gaps rise, starting from that of `best`. Returns the face with the largest
  /// gap.
  template <bool anticlockwise>
  OSCULATE_PORTABLE BestFace climb(BestFace best) {
    while (!has_gone_around()) {
      const BestFace next = move<anticlockwise>();
      if (!(next.gap >= best.gap)) break;
      best = next;
    }
    return best;
  }

 private:
  const Hull& a_;
  const Hull& b_;
  OtherFrame frame_;
  Vector direction_;  ///< The normal of the last face crossed, or the starting direction.
  int i_;
  int j_;
  int faces_of_a_;  ///< The number of faces that are left to cross.
  int faces_of_b_;
};

/// The searches that the filter needs, in portable code and for hulls of any size.
struct MinkowskiWalk {
  OSCULATE_PORTABLE static HullCorners corners_of(const Hull& hull) { return hull.corners; }

  /// The support point in the opposite direction, found by climbing from the corner `near`.
  OSCULATE_PORTABLE static int lowest_corner(const Hull& hull, Vector direction, int near) {
    return climb_to_support(hull, -direction, near);
  }

  /// The greatest height of a point above the faces of a hull, leaving out the face `skipped`.
  OSCULATE_PORTABLE static double greatest_height(const Hull& hull, Vector point, int skipped) {
    double most = -out_of_reach;
    for (int i = hull.next(skipped); i != skipped; i = hull.next(i))
      most = maximum(most, dot(normal_of(hull.corners[i]), point - place_of(hull.corners[i])));
    return most;
  }

  /// The full separating-axis test: the face with the largest gap, leaving out the skipped ones. Its gap is
  /// `-out_of_reach` if there is no face.
  OSCULATE_PORTABLE static BestFace best_of_all(const HullPair& pair, Column column, SkippedFaces skipped) {
    BestFace best{0, 0, -out_of_reach};
    const auto consider = [&](const BestFace& face) OSCULATE_INLINE {
      if (face.gap > best.gap && face.face != (face.owner == 0 ? skipped.of_a : skipped.of_b)) best = face;
    };
    if (pair.hull(0).count > 1 && pair.hull(1).count > 1) {
      // Any starting direction is correct, but one along a face is hard to start from. This one is unlikely
      // to be.
      MinkowskiCursor corner(pair, OtherFrame(pair, column, 0), {0.8317, 0.5552});
      while (!corner.has_gone_around()) consider(corner.move<true>());
      return best;
    }
    // Against a half-plane only its own face counts, and a point has no face.
    const int owner = pair.hull(1).half_plane || pair.hull(0).is_point() ? 1 : 0;
    const Hull& own = pair.hull(owner);
    const Hull& other = pair.hull(1 - owner);
    if (own.is_point()) return best;
    const OtherFrame frame(pair, column, owner);
    const int lowest =
        other.count == 1 ? 0 : support_corner(other, -unrotated(normal_of(own.corners[0]), frame.turn));
    const Vector vertex = frame.place(other.corners[lowest]);
    for (int i = 0; i < own.count; ++i)
      consider({owner, i, dot(normal_of(own.corners[i]), vertex - place_of(own.corners[i])), lowest});
    return best;
  }

  /// The face with the largest gap. The positive gaps have a single peak, so for large hulls it is enough to
  /// climb to it from the last axis. If the returned gap is not positive, all faces were tried.
  OSCULATE_PORTABLE static BestFace best_face(const HullPair& pair, Column column) {
    const Hull& a = pair.hull(0);
    const Hull& b = pair.hull(1);
    if (a.count + b.count > 2 * Hull::few_corners && !a.half_plane && !b.half_plane) {
      const OtherFrame frame(pair, column, 0);
      const ClosestFeatures& last = pair.features;
      const Vector direction = last.owner < 0    ? get_vector(column, row::centre)
                               : last.owner == 0 ? get_vector(column, row::axis)
                                                 : -rotated(get_vector(column, row::axis), frame.turn);
      MinkowskiCursor forwards(pair, frame, direction);
      MinkowskiCursor backwards = forwards;
      const BestFace after = forwards.move<true>();
      const BestFace before = backwards.move<false>();
      const BestFace best =
          after.gap >= before.gap ? forwards.climb<true>(after) : backwards.climb<false>(before);
      if (best.gap > 0) return best;
    }
    return best_of_all(pair, column, {});
  }
};

}  // namespace osculate::detail::scalar
