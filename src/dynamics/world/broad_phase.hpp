#pragma once

#include <osculate/vec2.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace osculate::world::detail {

struct Box {
  Vec2 least;
  Vec2 most;
};

/// The broad phase: an R-tree with a box for each body, around the whole of its present path.
class BroadPhase {
 public:
  explicit BroadPhase(std::size_t bodies);
  BroadPhase(const BroadPhase&) = delete;
  BroadPhase(BroadPhase&&) = delete;
  BroadPhase& operator=(const BroadPhase&) = delete;
  BroadPhase& operator=(BroadPhase&&) = delete;
  ~BroadPhase();

  /// A body with a half-plane has no box, and overlaps everything.
  void set(std::uint32_t body, const std::optional<Box>& box);
  /// The bodies whose boxes overlap this box, in ascending order.
  [[nodiscard]] std::vector<std::uint32_t> overlapping(const std::optional<Box>& box) const;

 private:
  struct Tree;
  std::unique_ptr<Tree> tree_;
  std::vector<std::optional<Box>> boxes_;
  std::vector<std::uint32_t> unbounded_;
};

}  // namespace osculate::world::detail
