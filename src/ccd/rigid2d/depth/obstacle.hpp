#pragma once

// Configuration-space obstacles. The plane of this file is that of the translations of body 1, in the frame
// of body 0, at one instant. The translations under which two convex pieces penetrate are the inside of their
// *obstacle*: the Minkowski difference of the pieces, grown by their radii and the separation.

#include "ccd/rigid2d/gap/body_pair.hpp"

#include <vector>

namespace osculate::detail {

/// An axis-aligned bounding box.
struct AxisBox {
  Vec2 lo;
  Vec2 hi;

  [[nodiscard]] bool meets(const AxisBox& other) const {
    return lo.x <= other.hi.x && other.lo.x <= hi.x && lo.y <= other.hi.y && other.lo.y <= hi.y;
  }
};

/// An edge or a circle of an obstacle. An edge is the translations under which a vertex touches a face, and a
/// circle is those under which it touches a rounded corner. An obstacle's borders lie within it, and together
/// they contain its boundary.
///
/// The numbers are doubles. Points err by at most `MotionBounds::error`, and normals by at most its
/// `angle_error`.
struct Border {
  FeaturePair feature_pair;  ///< Its kind is `height` for an edge, and `corners` for a circle.
  PiecePair pair{};
  /// `from` and `to` are the ends of an edge before it is moved out by the radius. For a circle, both are its
  /// centre.
  Vec2 from;
  Vec2 to;
  Vec2 normal;  ///< The outward normal of an edge.
  double radius = 0;
  bool endless = false;  ///< The edge is a whole line, which comes from a half-plane.
  Interval distance;     ///< Contains the distance from the origin of each of its points.
  AxisBox box;           ///< Contains the whole border.

  [[nodiscard]] bool is_circle() const { return feature_pair.kind == FeaturePair::Kind::corners; }
  /// The ends of an edge.
  [[nodiscard]] Arrow ends() const { return {from + radius * normal, to + radius * normal}; }
};

/// A translation in doubles, with a bound on its error.
struct RoughMove {
  Vec2 middle;
  double error = 0;
};

class Obstacle {
 public:
  /// @pre `motion_bounds` is for a single instant.
  Obstacle(const BodyPair& bodies, const MotionBounds& motion_bounds, PiecePair pair);

  /// Whether the pieces are proved to penetrate under every translation within the error of `move`.
  [[nodiscard]] bool covers(RoughMove move, BudgetMeter& budget) const;

  [[nodiscard]] const std::vector<Border>& borders() const { return borders_; }
  /// An upper bound on the distance of its points from the origin.
  [[nodiscard]] double farthest() const { return farthest_; }

 private:
  void add_edges(const BodyPair& bodies, const MotionBounds& motion_bounds, int owner,
                 std::vector<FeaturePair>& corners);
  void add(Border border);

  PiecePair pair_;
  double radius_;
  double error_;
  double angle_error_;
  std::vector<Border> borders_;
  AxisBox box_;
  double farthest_ = 0;
};

}  // namespace osculate::detail
