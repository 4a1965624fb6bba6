#pragma once

// Shapes as they lie in a device's memory. Every pointer here is into that memory.

#include "ccd/rigid2d/shape/hull.hpp"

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

/// As `Node`.
struct NodeRecord {
  Vec2 from;
  Vec2 to;
  double thickness;  ///< With the largest radius below.
  std::uint32_t item;
  bool leaf;
};

/// The roots of some hierarchies.
struct Roots {
  const std::uint32_t* nodes;
  std::uint32_t count;
};

/// As `ConvexPieces`, for a shape that has no hull.
struct Forest {
  const std::uint32_t* piece_of_face;
  const PieceRecord* pieces;
  const NodeRecord* nodes;
  Roots outline;  ///< Over the faces that are no seams,
  Roots solid;    ///< and over the pieces.
};

struct ShapeRecord {
  /// With a forest, its count is 0, its corners are those of all pieces, and its reach covers the nodes.
  Hull hull;
  const Forest* forest;
};

}  // namespace osculate::detail::device
