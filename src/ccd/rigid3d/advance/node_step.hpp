#pragma once

// One step of conservative advancement for a node of each hierarchy. docs/mesh-filter.md derives the bound.

#include "ccd/rigid3d/advance/relative_path.hpp"

namespace osculate::detail::rigid3d {

/// A convex set that holds a node once it is rounded by `radius`: the piece of a leaf, or else the box.
class NodeHull {
 public:
  NodeHull(const ShapeData& shape, const BoxNode& node);

  /// A vertex that is highest along a direction, or nearly so.
  [[nodiscard]] Vec3 top(Vec3 direction);
  /// The greatest height, to rounding. For a half-space, the direction must be its normal.
  [[nodiscard]] double height(Vec3 direction) const;

  const Polytope* part = nullptr;  ///< Set for a convex part.
  double radius;
  Vec3 middle;

 private:
  [[nodiscard]] std::span<const Vec3> vertices() const {
    return part != nullptr ? std::span(part->vertices) : std::span(corners_).first(count_);
  }

  std::array<Vec3, 8> corners_;
  std::size_t count_ = 0;
  std::uint32_t last_top_ = 0;  ///< Where the next climb of a large part starts.
};

struct NodeStep {
  /// The gap is proved to exceed the level from the pose up to this time, unless it is that of the pose.
  double until;
  bool is_clear;  ///< Whether it is proved to do so up to the end.
  bool is_near;   ///< Whether it seems to fall to the level within the tolerance.
  double gap;     ///< An estimate.
  Vec3 axis;      ///< The unit vector from a to b along which it is measured.
};

/// Advances from a pose towards `end`, for as long as the gap exceeds `level`. Only `a` may be a half-space.
[[nodiscard]] NodeStep step_nodes(const RelativePath& path, const RelativePose& pose, NodeHull& a,
                                  NodeHull& b, double end, double level);

}  // namespace osculate::detail::rigid3d
