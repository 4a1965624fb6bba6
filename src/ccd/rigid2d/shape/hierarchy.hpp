#pragma once

// A binary bounding volume hierarchy of capsules, whose nodes are built on first use.

#include <osculate/vec2.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <new>
#include <span>
#include <vector>

namespace osculate::detail {

/// Everything within `thickness` of a segment. A capsule bounds one edge exactly, and a smooth arc to second
/// order in the arc's length. A circle bounds either only to first order.
struct Capsule {
  Vec2 from;
  Vec2 to;
  double thickness = 0;
};

/// A capsule that is proved to contain all of `capsules`, and so their convex hull.
/// @pre There is at least one.
[[nodiscard]] Capsule enclose(std::span<const Capsule> capsules);

/// A node of the hierarchy. Its capsule bounds the shape without the radii of the parts.
struct Node {
  Capsule bound;
  Vec2 direction;       ///< The unit vector along the bound's segment.
  double length = 0;    ///< The length of the bound's segment.
  double rounding = 0;  ///< The largest radius of a part below this node.
  /// In a leaf, its face or piece. Otherwise the first child, which the second follows.
  std::uint32_t item = 0;
  bool leaf = true;
  bool half_plane = false;       ///< The leaf stands for everything to the left of its segment's line.
  std::uint16_t leaf_count = 1;  ///< The number of leaves below it, saturated at 65,535.

  [[nodiscard]] double size() const { return length + 2 * bound.thickness; }
};

[[nodiscard]] Node make_leaf(Capsule bound, double rounding, std::uint32_t item, bool half_plane);

/// A face or a piece, as input to a hierarchy. The members have the same meanings as in `Node`.
struct Leaf {
  Capsule bound;
  double rounding = 0;
  std::uint32_t item = 0;
  bool half_plane = false;
};

/// The nodes of several balanced trees of capsules, indexed like an array.
///
/// A node is built when it is first read, so a query pays only for the branches that it visits. Many threads
/// may read at once. No node depends on the order in which the nodes are read.
class Hierarchy {
 public:
  /// Returns the leaf that has a given id.
  using LeafSource = std::function<Leaf(std::uint32_t)>;

  /// Reserves room for `leaf_count` leaves over all trees. `size` is about the largest of their coordinates.
  Hierarchy(std::size_t leaf_count, double size, LeafSource source);

  /// Adds a few trees over the leaves with these ids, and returns their roots. A half-plane has no bound, so
  /// it is a root of its own.
  /// @pre No node has been read.
  [[nodiscard]] std::vector<std::uint32_t> add_trees(std::span<const std::uint32_t> leaves);

  [[nodiscard]] const Node& operator[](std::size_t index) const {
    if (!is_built(index)) build_down_to(index);
    return *std::launder(reinterpret_cast<const Node*>(&storage_[index * sizeof(Node)]));
  }
  [[nodiscard]] bool is_built(std::size_t index) const {
    return built_[index].load(std::memory_order_acquire);
  }
  [[nodiscard]] std::size_t size() const { return node_count_; }

  /// Access to the whole array, which builds every node.
  [[nodiscard]] const Node* data() const;
  [[nodiscard]] const Node* begin() const { return data(); }
  [[nodiscard]] const Node* end() const { return data() + size(); }

 private:
  /// A leaf, with its coordinate along the splitting axis of the lowest node that has been built above it.
  struct Entry {
    double key;
    std::uint32_t id;
  };
  /// A node, the index of its first child, and the range of `entries_` below it.
  struct Subtree {
    std::uint32_t node;
    std::uint32_t children;
    std::uint32_t first;
    std::uint32_t count;
  };

  void build_down_to(std::size_t index) const;
  void build(Subtree subtree) const;

  LeafSource source_;
  double shape_size_;
  std::vector<Subtree> trees_;
  std::uint32_t node_count_ = 0;
  /// Left uninitialised, so that the system commits only the pages in which a node is built.
  std::unique_ptr<std::byte[]> storage_;  // NOLINT(modernize-avoid-c-arrays)
  mutable std::vector<std::atomic<bool>> built_;
  mutable std::mutex building_;
  mutable std::vector<Entry> entries_;  ///< Guarded by `building_`.
};

}  // namespace osculate::detail
