#pragma once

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
  bool half_plane = false;       ///< A leaf that stands for all that is left of its segment's line.
  std::uint16_t leaf_count = 1;  ///< The leaves below it, or the most that this can hold.

  [[nodiscard]] double size() const { return length + 2 * bound.thickness; }
};

[[nodiscard]] Node make_leaf(Capsule bound, double rounding, std::uint32_t item, bool half_plane);

/// A face or a piece, as a hierarchy sees it. The members are those of its `Node`.
struct Leaf {
  Capsule bound;
  double rounding = 0;
  std::uint32_t item = 0;
  bool half_plane = false;
};

/// The nodes of some balanced trees of capsules, read like an array.
///
/// A node is built when it is first read, so a query pays only for the branches that it visits. Many threads
/// may read at once. No node depends on the order in which they are read.
class Hierarchy {
 public:
  /// Gives the leaf that has an id.
  using LeafSource = std::function<Leaf(std::uint32_t)>;

  /// Room for that many leaves in all. `size` is about the largest of their coordinates.
  Hierarchy(std::size_t leaf_count, double size, LeafSource source);

  /// Adds a few trees over the leaves with these ids, and returns the roots: each half-plane is one of its
  /// own.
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

  /// These build every node.
  [[nodiscard]] const Node* data() const;
  [[nodiscard]] const Node* begin() const { return data(); }
  [[nodiscard]] const Node* end() const { return data() + size(); }

 private:
  /// A leaf, and its place along the direction in which the lowest node built over it splits.
  struct Entry {
    double key;
    std::uint32_t id;
  };
  /// A node, the number of its first child, and the range of `entries_` below it.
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
  /// Left untouched until a node is built in it, so the system need not provide the pages of the others.
  std::unique_ptr<std::byte[]> storage_;  // NOLINT(modernize-avoid-c-arrays)
  mutable std::vector<std::atomic<bool>> built_;
  mutable std::mutex building_;
  mutable std::vector<Entry> entries_;  ///< Guarded by `building_`.
};

}  // namespace osculate::detail
