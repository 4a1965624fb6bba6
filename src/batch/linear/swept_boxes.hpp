#pragma once

#include <osculate/vec3.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace osculate::detail::straight {

struct SweptBox {
  Vec3 least;
  Vec3 most;
};

/// An index of boxes that do not change. Threads may share it.
class SweptBoxes {
 public:
  explicit SweptBoxes(std::span<const SweptBox> boxes);
  SweptBoxes(const SweptBoxes&) = delete;
  SweptBoxes(SweptBoxes&&) = delete;
  SweptBoxes& operator=(const SweptBoxes&) = delete;
  SweptBoxes& operator=(SweptBoxes&&) = delete;
  ~SweptBoxes();

  /// Sets `found` to the numbers of those that meet or touch `box`, in order.
  void find(const SweptBox& box, std::vector<std::uint32_t>& found) const;

 private:
  struct Tree;
  std::unique_ptr<Tree> tree_;
};

}  // namespace osculate::detail::straight
