#pragma once

// Shapes as they lie in a device's memory. Every pointer here is into that memory.

#include "ccd/rigid2d/shape/hull.hpp"
#include "gpu/rigid/shape_box.hpp"

#include <osculate/vec2.hpp>

#include <cstdint>

namespace osculate::detail::device {

/// A convex piece. Its corners are anticlockwise, and each is also the face that leaves it.
struct PieceRecord {
  std::uint32_t first;
  std::uint32_t count;
  double radius;
  bool half_plane;
};

/// A node of a bounding volume hierarchy, with the members of `Node`.
struct NodeRecord {
  Vec2 from;
  Vec2 to;
  double thickness;  ///< It includes the largest radius of the pieces below the node.
  std::uint32_t item;
  bool leaf;
};

/// The roots of some hierarchies.
struct Roots {
  const std::uint32_t* nodes;
  std::uint32_t count;
};

/// The convex pieces of a shape that has no hull, and their hierarchies, as `ConvexPieces` has them.
struct Forest {
  const std::uint32_t* piece_of_face;
  const PieceRecord* pieces;
  const NodeRecord* nodes;
  Roots outline;  ///< The hierarchies over the faces that are not seams between pieces.
  Roots solid;    ///< The hierarchies over the pieces.
};

struct ShapeRecord {
  /// With a forest, its count is 0, its corners are those of all pieces, and its reach covers the nodes.
  Hull hull;
  const Forest* forest;
  ShapeBox box;
};

}  // namespace osculate::detail::device
