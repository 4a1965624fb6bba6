#pragma once

#include "scene/index/r_tree.hpp"

#include <osculate/vec2.hpp>

namespace osculate::world::detail {

struct Box {
  [[nodiscard]] bool contains(const Box& other) const {
    return least.x <= other.least.x && least.y <= other.least.y && other.most.x <= most.x &&
           other.most.y <= most.y;
  }
  [[nodiscard]] bool meets(const Box& other) const { return contains({other.most, other.least}); }

  Vec2 least;
  Vec2 most;
};

/// The broad phase. Each body has a box around the whole of its present path. A body with a half-plane has
/// none, and overlaps everything.
///
/// An R-tree holds larger boxes, so that it seldom changes. No answer depends on those.
class BroadPhase {
 public:
  void set(std::uint32_t body, const std::optional<Box>& box);
  void remove(std::uint32_t body);

  [[nodiscard]] const std::optional<Box>& box_of(std::uint32_t body) const { return entries_[body].box; }
  /// Replaces `found` by the bodies whose boxes meet this one, in ascending order.
  void find(const std::optional<Box>& box, std::vector<std::uint32_t>& found) const;

 private:
  struct Entry {
    bool is_present = false;
    std::optional<Box> box;
    Box in_tree;
  };

  osculate::detail::scene::RTree tree_{2};
  std::vector<Entry> entries_;
  std::vector<std::uint32_t> unbounded_;
};

}  // namespace osculate::world::detail
