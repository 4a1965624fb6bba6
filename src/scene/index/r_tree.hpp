#pragma once

// The bounding volume hierarchy of a scene: an R-tree of axis-aligned boxes (Guttman, 1984). A node has up to
// eight children, whose boxes are tested together. A full node splits in two and the tree grows at its root,
// so it stays balanced in whatever order items come and go.

#include "scene/index/box.hpp"

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace osculate::detail::scene {

class RTree {
 public:
  /// `axes` is 2 in the plane, where z is ignored, and 3 in space.
  explicit RTree(int axes) : axes_(axes) {}

  struct Item {
    Box box;
    std::uint32_t id = 0;  ///< Below 2³¹.
  };

  /// A tree with full nodes, for items that will never change.
  RTree(int axes, std::vector<Item> items);

  /// Ids should be small, since they index an array. @pre The id is not in the tree.
  void insert(const Item& item);
  /// Each needs an id that was inserted.
  void erase(std::uint32_t id);
  void update(const Item& item);
  [[nodiscard]] Box box_of(std::uint32_t id) const;

  [[nodiscard]] bool empty() const { return root_ == none; }

  /// Calls `visit(id, fraction)` for each item that the path may touch by the fraction `limit`, with a lower
  /// bound on the fraction at which it does. Nearer items tend to come first. `visit` may lower `limit`, and
  /// ends the search by making it negative.
  template <class Visit>
  void sweep(const SweptBox& path, const double& limit, Visit visit) const {
    if (empty()) return;
    if (axes_ == 2) return search(Slabs<2>(path), limit, visit);
    search(Slabs<3>(path), limit, visit);
  }

  /// The same for the items that may be within the distance `limit` of a box, with a lower bound on that.
  template <class Visit>
  void near(const Box& box, const double& limit, Visit visit) const {
    if (!empty()) search([&](const Node& node) { return distances(node, box); }, limit, visit);
  }

 private:
  static constexpr std::uint32_t width = 8;
  static constexpr std::uint32_t least_count = 3;  ///< Of any node but the root.
  static constexpr std::uint32_t none = ~0U;
  static constexpr std::uint32_t item_bit = 1U << 31U;

  using Lanes = std::array<double, width>;

  struct Place {
    std::uint32_t node = none;
    std::uint32_t lane = 0;
  };

  struct alignas(64) Node {
    [[nodiscard]] Box box(std::uint32_t lane) const;
    void set_box(std::uint32_t lane, const Box& box);
    [[nodiscard]] Box whole_box() const;

    /// The numbers of nodes, or at height 0 the ids of items with `item_bit` set.
    std::array<std::uint32_t, width> children{};
    Place parent;
    std::uint32_t count = 0;
    std::uint32_t height = 0;
    /// The least and the greatest x, then y, then z. Unused lanes hold an empty box.
    alignas(64) std::array<Lanes, 6> bounds{};
  };

  /// The fractions at which a path enters the boxes of a node, or infinity for those that it misses.
  ///
  /// The path's box is grown by 16u of its size. That covers rounding the start (2u), the subtraction, the
  /// reciprocal and the product (3u of the move, at fractions up to 1), and replacing a component of the move
  /// that is below 4u of the size, so that no reciprocal overflows.
  template <int axes>
  class Slabs {
   public:
    explicit Slabs(const SweptBox& path) {
      const double tiny = 4 * roundoff * path.size() + 0x1p-600;
      for (int axis = 0; axis < axes; ++axis) {
        const double move = coordinate(path.move, axis);
        const double half = std::copysign(coordinate(path.half, axis) + 4 * tiny, move);
        near_row_[axis] = 2 * axis + (std::signbit(move) ? 1 : 0);
        front_[axis] = coordinate(path.from, axis) + half;
        back_[axis] = coordinate(path.from, axis) - half;
        rate_[axis] = 1 / std::copysign(std::max(std::abs(move), tiny), move);
      }
    }

    Lanes operator()(const Node& node) const {
      Lanes fractions;
      for (std::uint32_t lane = 0; lane < width; ++lane) {
        double enter = 0;
        double leave = 1;
        for (int axis = 0; axis < axes; ++axis) {
          const double in = (node.bounds[near_row_[axis]][lane] - front_[axis]) * rate_[axis];
          const double out = (node.bounds[near_row_[axis] ^ 1][lane] - back_[axis]) * rate_[axis];
          enter = in > enter ? in : enter;
          leave = out < leave ? out : leave;
        }
        fractions[lane] = enter <= leave ? enter : infinity;
      }
      return fractions;
    }

   private:
    std::array<int, axes> near_row_{};
    std::array<double, axes> front_{};
    std::array<double, axes> back_{};
    std::array<double, axes> rate_{};
  };

  /// Depth first, and of siblings the one with the least key first.
  template <class Keys, class Visit>
  void search(const Keys& keys_of, const double& limit, Visit& visit) const {
    struct Pending {
      double key;
      std::uint32_t child;
    };
    // 2³¹ items in nodes of three are 20 levels deep, and each level leaves at most seven siblings here.
    std::array<Pending, 160> stack;
    std::size_t size = 0;
    stack[size++] = {0, root_};
    while (size > 0) {
      const Pending next = stack[--size];
      if (next.key > limit) continue;
      if ((next.child & item_bit) != 0) {
        visit(next.child ^ item_bit, next.key);
        continue;
      }
      const Node& node = nodes_[next.child];
      const Lanes keys = keys_of(node);
      unsigned chosen = 0;
      for (std::uint32_t lane = 0; lane < width; ++lane) chosen |= (keys[lane] <= limit ? 1U : 0U) << lane;
      for (const std::size_t first = size; chosen != 0; chosen &= chosen - 1) {
        const int lane = std::countr_zero(chosen);
        std::size_t at = size++;
        for (; at > first && stack[at - 1].key < keys[lane]; --at) stack[at] = stack[at - 1];
        stack[at] = {keys[lane], node.children[lane]};
      }
    }
  }

  [[nodiscard]] Lanes distances(const Node& node, const Box& box) const;
  /// How likely a query is to meet a box: its perimeter in the plane, and its surface in space.
  [[nodiscard]] double cost(const Box& box) const;

  [[nodiscard]] std::uint32_t new_node(std::uint32_t height);
  [[nodiscard]] std::uint32_t pack(std::span<Item> items);
  void pack_into(std::uint32_t node, std::span<Item> items, std::size_t per_child);
  /// In the following, an entry is an `Item` whose id is as in `Node::children`.
  void append(std::uint32_t node, const Item& entry);
  void insert_at_height(const Item& entry, std::uint32_t height);
  [[nodiscard]] std::uint32_t cheapest_lane(const Node& node, const Box& box) const;
  /// Shares a full node's entries and one more between that node and a new one, which it returns.
  [[nodiscard]] std::uint32_t split(std::uint32_t node, const Item& entry);
  void remove_lane(Place place);
  /// Makes the boxes above a node fit it again.
  void refit(std::uint32_t node);

  int axes_;
  std::uint32_t root_ = none;
  std::vector<Node> nodes_;
  std::vector<std::uint32_t> free_nodes_;
  std::vector<Place> places_;  ///< For each id. A packed tree has none.
};

}  // namespace osculate::detail::scene
