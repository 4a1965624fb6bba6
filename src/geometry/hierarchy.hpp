#pragma once

#include <osculate/vec2.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace osculate::detail {

/// Everything within `thickness` of a segment. Around a smooth arc it is tight to second order, where a
/// circle is tight to first, and around one edge it is exact.
struct Capsule {
  Vec2 from;
  Vec2 to;
  double thickness = 0;
};

/// A capsule that is proved to contain the others, and so their convex hull. @pre There is at least one.
[[nodiscard]] Capsule enclose(std::span<const Capsule> capsules);

/// A node of a bounding hierarchy. It bounds the unrounded shape.
struct Node {
  Capsule bound;
  Vec2 direction;          ///< Of the bound's segment, of unit length.
  double length = 0;       ///< Of the bound's segment.
  double rounding = 0;     ///< The largest radius of a part below.
  std::uint32_t item = 0;  ///< Of a leaf: its face or piece. Otherwise its first child; the second follows.
  bool leaf = true;
  bool half_plane = false;  ///< A leaf that stands for all that is left of its segment's line.

  [[nodiscard]] double size() const { return length + 2 * bound.thickness; }
};

[[nodiscard]] Node make_leaf(Capsule bound, double rounding, std::uint32_t item, bool half_plane);

/// Adds a few balanced trees over the leaves to `nodes`, and returns the roots: each half-plane is one of its
/// own.
[[nodiscard]] std::vector<std::uint32_t> build_hierarchy(std::vector<Node> leaves, std::vector<Node>& nodes);

}  // namespace osculate::detail
