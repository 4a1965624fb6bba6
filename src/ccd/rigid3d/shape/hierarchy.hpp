#pragma once

// The bounding volume hierarchy of a shape in space: a binary tree of oriented boxes, with one piece in each
// leaf (Gottschalk, Lin and Manocha, "OBBTree", 1996).

#include "ccd/rigid3d/shape/vectors.hpp"

#include <cstdint>
#include <vector>

namespace osculate::detail::rigid3d {

class ShapeData;

/// A node, with the box of the points `centre + Σ s[i] half[i] axis(i)` for s from -1 to 1. That holds the
/// node's pieces once it is rounded by the shape's `least_rounding`.
struct BoxNode {
  /// The axes are orthonormal only to the precision of floats. The box is exact for the stored numbers.
  [[nodiscard]] Vec3 axis(std::size_t i) const { return {axes[i][0], axes[i][1], axes[i][2]}; }
  /// How far the box reaches beyond its centre along a unit vector, within 8u of `size`.
  [[nodiscard]] double extent(Vec3 direction) const {
    return half.x * std::abs(dot(direction, axis(0))) + half.y * std::abs(dot(direction, axis(1))) +
           half.z * std::abs(dot(direction, axis(2)));
  }
  /// At least the distance of every corner from the centre.
  [[nodiscard]] double size() const { return length(half) * (1 + 0x1p-20); }

  Vec3 centre;
  Vec3 half;  ///< In falling order.
  std::array<std::array<float, 3>, 3> axes{};
  /// For a leaf, its piece. Otherwise the first of its two children, which are neighbours in the list.
  std::uint32_t index : 31 = 0;
  std::uint32_t is_leaf : 1 = 1;
};

/// Half-spaces fit in no box. So each is a tree of its own, with one leaf whose box is empty.
struct Hierarchy {
  std::vector<BoxNode> nodes;
  std::uint32_t root_count = 0;  ///< The roots are the first nodes.
};

/// Reads only the shape's pieces.
[[nodiscard]] Hierarchy build_hierarchy(const ShapeData& shape);

}  // namespace osculate::detail::rigid3d
