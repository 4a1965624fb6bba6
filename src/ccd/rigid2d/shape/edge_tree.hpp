#pragma once

#include "ccd/rigid2d/shape/hull.hpp"
#include "ccd/rigid2d/shape/outline.hpp"

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace osculate::detail {

/// Eight capsules, laid out for SIMD loads. A capsule is everything within a radius of a segment. In a leaf
/// each is an edge of an outline with its part's radius. In any other block each contains the capsules of one
/// child.
struct CapsuleBlock {
  static constexpr int size = 8;
  using Row = std::array<double, size>;

  /// Fills an entry of a leaf. `tangent` is the unit vector from `from` to `to`, or any if they are equal.
  void set(int i, Vec2 from, Vec2 to, Vec2 tangent, double rounding);
  [[nodiscard]] Vec2 from(int i) const { return {from_x[i], from_y[i]}; }
  [[nodiscard]] Vec2 to(int i) const { return {to_x[i], to_y[i]}; }
  /// The corner at which a leaf's edge ends.
  [[nodiscard]] std::uint32_t next_corner(int i) const { return (closes >> i & 1U) != 0 ? 0 : corner[i] + 1; }

  Row from_x{};
  Row from_y{};
  Row to_x{};
  Row to_y{};
  Row tangent_x{};
  Row tangent_y{};
  Row radius{};
  /// Of a leaf's edges: the part, and the corner of its outline that the edge leaves.
  std::array<std::uint32_t, size> part{};
  std::array<std::uint32_t, size> corner{};
  std::uint32_t first_child = 0;  ///< The block of entry 0. Those of the other entries follow it.
  bool is_leaf = true;

  // Each of these has a bit for each entry.
  std::uint8_t capsules = 0;  ///< The entries in use, but for the one that stands for a segment's second end.
  /// The entries in use; but in a leaf only those whose first vertex can be the first to touch something. A
  /// reflex vertex cannot, and a half-plane has none.
  std::uint8_t probes = 0;
  std::uint8_t solid = 0;   ///< Edges of polygons, which have the interior on their left.
  std::uint8_t starts = 0;  ///< The first edge of each part,
  std::uint8_t closes = 0;  ///< and the last.
};

/// A bounding volume hierarchy over all the edges of a shape, with eight children to a node. It knows nothing
/// of convex pieces, so nothing that is found with it depends on how an outline was cut.
struct EdgeTree {
  /// There are at most this many roots.
  static constexpr std::size_t most_roots = 4;

  std::span<const CapsuleBlock> blocks;  ///< The roots are last. Empty if the shape has no tree.
  std::uint32_t first_root = 0;
};

/// The blocks of a tree, in O(n log n) for n parts and O(n) for n edges. @pre No part is a half-plane.
[[nodiscard]] std::vector<CapsuleBlock> build_edge_tree(std::span<const Part> parts,
                                                        std::span<const Outline> outlines);

/// The tree that has these blocks.
[[nodiscard]] EdgeTree edge_tree_of(std::span<const CapsuleBlock> blocks);

/// The one leaf for a hull of a few corners. A half-plane becomes an edge that extends `extent` to either
/// side of its first point.
[[nodiscard]] CapsuleBlock leaf_of(const Hull& hull, double extent);

}  // namespace osculate::detail
