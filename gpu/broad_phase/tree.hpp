#pragma once

// A bounding volume hierarchy that is built on the device for each call. Its items are sorted along a Morton
// curve, and each node holds the next four nodes of the level below. So it needs no pointers, and a search
// needs no stack.

#include "ccd/search/groups.hpp"
#include "gpu/runtime/atomics.hpp"
#include "gpu/runtime/memory.hpp"

#include <array>

namespace osculate::detail::device {

/// A box at the start of the window and one at its end. What it bounds must stay within their linear blend.
/// Two of them that are apart on the same side at both times then stay apart, so a motion that they share
/// costs nothing.
struct alignas(16) MovingBox {
  /// x, y and z at the start, and then at the end. They are only compared, and rounding to floats keeps their
  /// order, so it loses no pair.
  std::array<float, 6> lo;
  std::array<float, 6> hi;
  /// Of two items, the smaller finds the larger. So a floor does not have to list all that is on it. A node
  /// has the largest size below it.
  float size;
  std::uint32_t item;
  linear::Group group;  ///< A node has the bits of all its items.
};

struct BoxTree {
  static constexpr std::uint32_t fan_out = 4;
  static constexpr int most_levels = 17;

  /// Cuts the arrays for at least one item out of a block.
  BoxTree(Executor& executor, BumpAllocator& allocator, std::uint32_t items);
  BoxTree() = default;

  /// A kernel of the caller must first write each of the `boxes`.
  void enqueue_build(Executor& executor, Stream stream) const;

  [[nodiscard]] OSCULATE_SHARED std::uint32_t width(int level) const {
    return first[level + 1] - first[level];
  }

  MovingBox* boxes = nullptr;  ///< In the order of the items.
  /// The range of most of the boxes' middles: the least x, y and z, and then minus the greatest.
  Least* bulk = nullptr;
  Sorting sorting{};
  MovingBox* nodes =
      nullptr;  ///< Level after level. Level 0 has the sorted boxes, and the last has the root.
  int levels = 0;
  std::array<std::uint32_t, most_levels + 1> first{};  ///< Where each level begins.
};

/// Finds the `bulk` from some samples. It leaves out an eighth of them at each end of each axis, so that a
/// few distant items do not crowd the others into one place on the curve.
struct MeasureBulk {
  static constexpr KernelName name{"broad phase", "measure"};
  static constexpr std::uint32_t samples = 64;
  using Job = BoxTree;
};

/// Gives each item its place on the Morton curve.
struct EncodeBoxes {
  static constexpr KernelName name{"broad phase", "encode"};
  using Job = BoxTree;
};

/// Fits the nodes of one level.
struct FitNodes {
  static constexpr KernelName name{"broad phase", "fit"};
  struct Job {
    BoxTree tree;
    int level;
  };
};

}  // namespace osculate::detail::device
