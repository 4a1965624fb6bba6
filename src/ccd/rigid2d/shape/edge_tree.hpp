#pragma once

// The bounding volume hierarchy through which the filter casts vertices, when a shape is not one convex hull.

#include "ccd/rigid2d/shape/hull.hpp"
#include "ccd/rigid2d/shape/outline.hpp"

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace osculate::detail {

/// A node of the tree: eight capsules, laid out for SIMD loads. A capsule is everything within a radius of a
/// segment. In a leaf, each entry is an edge of an outline, with the radius of its part. In an inner node,
/// each entry contains all the capsules of one child.
struct CapsuleBlock {
  static constexpr int size = 8;
  using Row = std::array<double, size>;

  /// Fills entry `i`. `tangent` is the unit vector from `from` to `to`, or any unit vector if they are equal.
  void set(int i, Vec2 from, Vec2 to, Vec2 tangent, double rounding);
  [[nodiscard]] Vec2 from(int i) const { return {from_x[i], from_y[i]}; }
  [[nodiscard]] Vec2 to(int i) const { return {to_x[i], to_y[i]}; }
  /// The corner at which a leaf's edge ends.
  [[nodiscard]] std::uint32_t next_corner(int i) const {
    return (last_edges >> i & 1U) != 0 ? 0 : corner[i] + 1;
  }

  Row from_x{};
  Row from_y{};
  Row to_x{};
  Row to_y{};
  Row tangent_x{};
  Row tangent_y{};
  Row radius{};
  /// Only in a leaf: the part of each edge, and the corner of its outline at which the edge starts.
  std::array<std::uint32_t, size> part{};
  std::array<std::uint32_t, size> corner{};
  std::uint32_t first_child = 0;  ///< The child of entry 0. The children of the other entries follow it.
  bool is_leaf = true;

  // Bit masks, with one bit for each entry.
  std::uint8_t capsules = 0;
  /// The entries to cast against the other body. In an inner node that is every entry in use. In a leaf it is
  /// those whose first vertex can be the first to touch something: a reflex vertex cannot, and a half-plane
  /// has no vertex.
  std::uint8_t castable = 0;
  std::uint8_t solid = 0;        ///< Edges of polygons, which have the interior on their left.
  std::uint8_t first_edges = 0;  ///< The first edge of each part.
  std::uint8_t last_edges = 0;   ///< The last edge of each part.
};

/// A bounding volume hierarchy over all the edges of a shape, with eight children to a node. It does not use
/// the convex decomposition, so no result of a search depends on how an outline was cut.
struct EdgeTree {
  /// The top level of the tree has at most this many blocks.
  static constexpr std::size_t most_roots = 4;

  std::span<const CapsuleBlock> blocks;  ///< The roots come last. Empty if the shape has no tree.
  std::uint32_t first_root = 0;
};

/// Builds the blocks of a tree, in O(n log n) for n parts and O(n) for n edges.
/// @pre No part is a half-plane.
[[nodiscard]] std::vector<CapsuleBlock> build_edge_tree(std::span<const Part> parts,
                                                        std::span<const Outline> outlines);

/// A view of the blocks from `build_edge_tree` as a tree.
[[nodiscard]] EdgeTree edge_tree_of(std::span<const CapsuleBlock> blocks);

/// A tree of one leaf, for a hull of a few corners. A half-plane becomes an edge that extends by `extent` to
/// either side of its first point.
[[nodiscard]] CapsuleBlock leaf_of(const Hull& hull, double extent);

}  // namespace osculate::detail
