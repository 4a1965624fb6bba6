#pragma once

// The plane of this file is that of the translations of body 1, in the frame of body 0, at one instant. The
// translations under which two convex pieces penetrate are the inside of their *obstacle*: the Minkowski
// difference of the pieces, grown by their radii and the separation.

#include "ccd/rigid2d/gap/body_pair.hpp"

#include <vector>

namespace osculate::detail {

/// A rectangle with sides along the axes.
struct AxisBox {
  Vec2 lo;
  Vec2 hi;

  [[nodiscard]] bool meets(const AxisBox& other) const {
    return lo.x <= other.hi.x && other.lo.x <= hi.x && lo.y <= other.hi.y && other.lo.y <= hi.y;
  }
};

/// The translations under which a vertex touches a face, which form an edge, or touches a rounded corner,
/// which form a circle. An obstacle's borders lie in it, and contain its boundary.
///
/// The numbers are doubles. Points err by at most the passage's `error`, and normals by its `angle_error`.
struct Border {
  FeaturePair feature_pair;  ///< A height for an edge, and two corners for a circle.
  PiecePair pair{};
  Vec2 from;  ///< With `to`, the edge before it is moved out by the radius. Both are a circle's centre.
  Vec2 to;
  Vec2 normal;  ///< Of an edge, outward.
  double radius = 0;
  bool endless = false;  ///< The edge is a whole line, of a half-plane.
  Interval distance;     ///< Contains the distance from the origin of each of its points.
  AxisBox box;           ///< Contains it.

  [[nodiscard]] bool is_circle() const { return feature_pair.kind == FeaturePair::Kind::corners; }
  /// The ends of an edge.
  [[nodiscard]] Arrow ends() const { return {from + radius * normal, to + radius * normal}; }
};

/// A translation that is known to within a distance.
struct RoughMove {
  Vec2 middle;
  double error = 0;
};

class Obstacle {
 public:
  /// @pre The passage is a single instant.
  Obstacle(const BodyPair& bodies, const MotionBounds& motion_bounds, PiecePair pair);

  /// Whether the pieces are proved to penetrate under every translation that `move` may be.
  [[nodiscard]] bool covers(RoughMove move, BudgetMeter& budget) const;

  [[nodiscard]] const std::vector<Border>& borders() const { return borders_; }
  /// At least the distance from the origin of each of its points.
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
