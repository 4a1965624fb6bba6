#pragma once

// Finds the face that separates two hulls best, by a walk along their Minkowski difference. That is the
// convex polygon of all the ways from a point of one hull to a point of the other. Its sides are the hulls'
// faces, in the order of their normals, and the gap across a face is how far the origin lies outside that
// side.

#include "ccd/rigid2d/advance/scalar.hpp"

namespace osculate::detail::scalar {

/// The frame of the other body, as the owner of an axis sees it.
struct OtherFrame {
  OSCULATE_PORTABLE OtherFrame(const HullPair& pair, Column column, int owner)
      : turn{column[row::relative_turn], column[row::relative_turn + 1] * signed_one(owner)},
        origin{of_body(column, row::centre, row::centre + 2, owner),
               of_body(column, row::centre + 1, row::centre + 3, owner)} {
    if (pair.has_centres)
      origin = origin + vector_of(pair.centres[owner]) - turned(vector_of(pair.centres[1 - owner]), turn);
  }

  OSCULATE_PORTABLE Vector place(const HullCorner& corner) const {
    return origin + turned(place_of(corner), turn);
  }

  Vector turn;
  Vector origin;
};

/// A face, and the height above it of some vertex of the other hull: the lowest, unless rounding misled the
/// search. So but for its own rounding, `gap` is never below the gap across that face.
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

/// The corner that lies furthest in a direction, found by climbing from another.
OSCULATE_PORTABLE int climb_to_furthest(const Hull& hull, Vector way, int corner) {
  if (hull.count == 1) return 0;
  // The rounded normals of a sliver can all be on one side of the direction, so the moves are counted.
  int moves = hull.count;
  while (cross(normal_of(hull.corners[corner]), way) > 0 && --moves > 0) corner = hull.next(corner);
  while (cross(normal_of(hull.corners[hull.previous(corner)]), way) < 0 && --moves > 0)
    corner = hull.previous(corner);
  return corner;
}

/// The same with no corner to start from. It starts from the best of eight.
OSCULATE_PORTABLE int find_furthest(const Hull& hull, Vector way) {
  int best = 0;
  double most = -out_of_reach;
  for (int k = 0; k < 8; ++k) {
    const int i = k * hull.count / 8;
    const double height = dot(way, place_of(hull.corners[i]));
    best = height > most ? i : best;
    most = maximum(height, most);
  }
  return climb_to_furthest(hull, way, best);
}

/// A corner of the Minkowski difference, which is a corner of each hull. All is in the frame of body 0.
class DifferenceCorner {
 public:
  /// The corner that lies furthest in a direction. @pre No hull is a half-plane, and at most one is a point.
  OSCULATE_PORTABLE DifferenceCorner(const HullPair& pair, const OtherFrame& frame, Vector way)
      : a_(pair.hull(0)),
        b_(pair.hull(1)),
        frame_(frame),
        way_(way),
        i_(find_furthest(a_, way)),
        j_(find_furthest(b_, -turned_back(way, frame.turn))),
        faces_of_a_(a_.count == 1 ? 0 : a_.count),
        faces_of_b_(b_.count == 1 ? 0 : b_.count) {}

  /// Until then, each move crosses a face that no earlier move did.
  OSCULATE_PORTABLE bool has_gone_around() const { return faces_of_a_ + faces_of_b_ == 0; }

  /// Moves to the next corner anticlockwise or clockwise, and gives the face between the two.
  template <bool anticlockwise>
  OSCULATE_PORTABLE BestFace move() {
    const int face_a = anticlockwise ? i_ : a_.previous(i_);
    const int face_b = anticlockwise ? j_ : b_.previous(j_);
    const Vector normal_a = normal_of(a_.corners[face_a]);
    const Vector normal_b = -turned(normal_of(b_.corners[face_b]), frame_.turn);
    // The cross product cannot order two normals that are half a turn apart.
    const bool b_is_nearer = dot(normal_a, normal_b) < 0 ? dot(normal_b - normal_a, way_) > 0
                                                         : (cross(normal_a, normal_b) < 0) == anticlockwise;
    const bool of_b = faces_of_a_ == 0 || (faces_of_b_ > 0 && b_is_nearer);
    way_ = pick(of_b, normal_b, normal_a);
    const double gap = dot(way_, frame_.place(b_.corners[j_]) - place_of(a_.corners[i_]));
    const int vertex = of_b ? i_ : j_;
    i_ = of_b ? i_ : anticlockwise ? a_.next(i_) : face_a;
    j_ = !of_b ? j_ : anticlockwise ? b_.next(j_) : face_b;
    faces_of_a_ -= of_b ? 0 : 1;
    faces_of_b_ -= of_b ? 1 : 0;
    return {of_b ? 1 : 0, of_b ? face_b : face_a, gap, vertex};
  }

  /// Moves on for as long as the gaps rise, and gives the best of them and `best`.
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
  Vector way_;  ///< The last direction.
  int i_;
  int j_;
  int faces_of_a_;  ///< That are left to cross.
  int faces_of_b_;
};

/// The searches that the filter needs, for hulls of any size and in portable code.
struct Walk {
  OSCULATE_PORTABLE static HullCorners corners_of(const Hull& hull) { return hull.corners; }

  /// The corner that lies least far in a direction, found from one that may be near it.
  OSCULATE_PORTABLE static int lowest_corner(const Hull& hull, Vector way, int near) {
    return climb_to_furthest(hull, -way, near);
  }

  /// The greatest height of a point above the faces of a hull, but for one face.
  OSCULATE_PORTABLE static double greatest_height(const Hull& hull, Vector point, int skipped) {
    double most = -out_of_reach;
    for (int i = hull.next(skipped); i != skipped; i = hull.next(i))
      most = maximum(most, dot(normal_of(hull.corners[i]), point - place_of(hull.corners[i])));
    return most;
  }

  /// The best of all faces but the skipped ones. Its gap is `-out_of_reach` if there is none.
  OSCULATE_PORTABLE static BestFace best_of_all(const HullPair& pair, Column column, SkippedFaces skipped) {
    BestFace best{0, 0, -out_of_reach};
    const auto consider = [&](const BestFace& face) OSCULATE_INLINE {
      if (face.gap > best.gap && face.face != (face.owner == 0 ? skipped.of_a : skipped.of_b)) best = face;
    };
    if (pair.hull(0).count > 1 && pair.hull(1).count > 1) {
      // Any direction would do, but one along a face is hard to start from.
      DifferenceCorner corner(pair, OtherFrame(pair, column, 0), {0.8317, 0.5552});
      while (!corner.has_gone_around()) consider(corner.move<true>());
      return best;
    }
    // Against a half-plane only its face counts, and a point has none.
    const int owner = pair.hull(1).half_plane || pair.hull(0).is_point() ? 1 : 0;
    const Hull& own = pair.hull(owner);
    const Hull& other = pair.hull(1 - owner);
    if (own.is_point()) return best;
    const OtherFrame frame(pair, column, owner);
    const int lowest =
        other.count == 1 ? 0 : find_furthest(other, -turned_back(normal_of(own.corners[0]), frame.turn));
    const Vector vertex = frame.place(other.corners[lowest]);
    for (int i = 0; i < own.count; ++i)
      consider({owner, i, dot(normal_of(own.corners[i]), vertex - place_of(own.corners[i])), lowest});
    return best;
  }

  /// The best face. Where the gaps are positive they have one peak, so between large hulls it is enough to
  /// climb to it. If the gap is not positive, all faces were tried.
  OSCULATE_PORTABLE static BestFace best_face(const HullPair& pair, Column column) {
    const Hull& a = pair.hull(0);
    const Hull& b = pair.hull(1);
    if (a.count + b.count > 2 * Hull::few_corners && !a.half_plane && !b.half_plane) {
      const OtherFrame frame(pair, column, 0);
      const ClosestFeatures& last = pair.features;
      const Vector way = last.owner < 0    ? get_vector(column, row::centre)
                         : last.owner == 0 ? get_vector(column, row::axis)
                                           : -turned(get_vector(column, row::axis), frame.turn);
      DifferenceCorner forwards(pair, frame, way);
      DifferenceCorner backwards = forwards;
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
