#pragma once

// One thread's work in building a `BoxTree`, and in searching it.

#include "gpu/broad_phase/tree.hpp"

#include <osculate/vec3.hpp>

#include <algorithm>

namespace osculate::detail::device {

/// A coordinate of this size stands for any larger one.
inline constexpr double largest_coordinate = 0x1p126;

/// Sets a box at the start of the window (`end` = 0) or at its end (1). A NaN counts as the whole axis.
OSCULATE_PORTABLE void set_corners(MovingBox& box, int end, Vec3 lo, Vec3 hi) {
  const auto upper = [](double x) OSCULATE_INLINE {
    return static_cast<float>(scalar::maximum(scalar::minimum(x, largest_coordinate), -largest_coordinate));
  };
  const int first = 3 * end;
  box.lo[first] = -upper(-lo.x);
  box.lo[first + 1] = -upper(-lo.y);
  box.lo[first + 2] = -upper(-lo.z);
  box.hi[first] = upper(hi.x);
  box.hi[first + 1] = upper(hi.y);
  box.hi[first + 2] = upper(hi.z);
}

/// Moves the corners of `outer` to hold `inner` too.
OSCULATE_PORTABLE void enclose(const MovingBox& inner, MovingBox& outer) {
  for (int k = 0; k < 6; ++k) {
    outer.lo[k] = std::min(outer.lo[k], inner.lo[k]);
    outer.hi[k] = std::max(outer.hi[k], inner.hi[k]);
  }
}

OSCULATE_PORTABLE float longest_side(const MovingBox& box) {
  return std::max(std::max(box.hi[0] - box.lo[0], box.hi[1] - box.lo[1]), box.hi[2] - box.lo[2]);
}

OSCULATE_PORTABLE double middle_of(const MovingBox& box, int axis) {
  return (double{box.lo[axis]} + double{box.hi[axis]}) / 2;
}

/// A box that meets no other.
OSCULATE_PORTABLE MovingBox no_box(std::uint32_t item) {
  MovingBox box{.lo = {}, .hi = {}, .size = 0, .item = item, .group = {0, 0}};
  const Vec3 far{largest_coordinate, largest_coordinate, largest_coordinate};
  set_corners(box, 0, far, -far);
  set_corners(box, 1, far, -far);
  return box;
}

/// The golden ratio spreads the samples evenly, without falling into step with a grid of items.
OSCULATE_PORTABLE const MovingBox& sample_of(const BoxTree& tree, std::uint32_t k) {
  const std::uint32_t fraction = k * 0x9E37'79B9U;
  return tree.boxes[std::uint64_t{fraction} * tree.width(0) >> 32U];
}

OSCULATE_PORTABLE void run_item(MeasureBulk /*kernel*/, const BoxTree& tree, std::uint32_t k) {
  constexpr std::uint32_t left_out = MeasureBulk::samples / 8;
  for (int axis = 0; axis < 3; ++axis) {
    const double own = middle_of(sample_of(tree, k), axis);
    std::uint32_t up_to = 0;
    std::uint32_t from = 0;
    for (std::uint32_t other = 0; other < MeasureBulk::samples; ++other) {
      const double x = middle_of(sample_of(tree, other), axis);
      up_to += x <= own ? 1 : 0;
      from += x >= own ? 1 : 0;
    }
    if (up_to > left_out) tree.bulk[axis].offer(own);
    if (from > left_out) tree.bulk[axis + 3].offer(-own);
  }
}

/// The curve fills a cube about the bulk that is 32 times as wide. An item outside it counts as on its
/// surface.
OSCULATE_PORTABLE void run_item(EncodeBoxes /*kernel*/, const BoxTree& tree, std::uint32_t i) {
  constexpr int bits = 21;
  constexpr double last_cell = (1 << bits) - 1;
  double side = 0x1p-200;
  for (int axis = 0; axis < 3; ++axis)
    side = scalar::maximum(32 * (-tree.bulk[axis + 3].value() - tree.bulk[axis].value()), side);
  std::uint64_t code = 0;
  for (int axis = 0; axis < 3; ++axis) {
    // At a third of the side, no coarse cut of the curve runs along a bulk that is thin on this axis.
    const double share = (middle_of(tree.boxes[i], axis) - tree.bulk[axis].value()) / side + 1.0 / 3;
    const auto cell = static_cast<std::uint64_t>(scalar::minimum(scalar::maximum(share, 0), 1) * last_cell);
    for (int bit = 0; bit < bits; ++bit) code |= (cell >> bit & 1U) << (3 * bit + axis);
  }
  tree.sorting.keys[i] = code;
  tree.sorting.values[i] = i;
}

OSCULATE_PORTABLE void run_item(FitNodes /*kernel*/, const FitNodes::Job& job, std::uint32_t i) {
  const auto& [tree, level] = job;
  if (level == 0) {
    tree.nodes[i] = tree.boxes[tree.sorting.sorted_values[i]];
    return;
  }
  const std::uint32_t first = i * BoxTree::fan_out;
  const MovingBox* const below = tree.nodes + tree.first[level - 1];
  MovingBox node = below[first];
  for (std::uint32_t child = first + 1; child < std::min(first + BoxTree::fan_out, tree.width(level - 1));
       ++child) {
    enclose(below[child], node);
    node.size = std::max(node.size, below[child].size);
    node.group = united(node.group, below[child].group);
  }
  tree.nodes[tree.first[level] + i] = node;
}

OSCULATE_PORTABLE bool may_meet(const MovingBox& a, const MovingBox& b) {
  bool is_apart = false;
  OSCULATE_UNROLL
  for (int k = 0; k < 3; ++k) {
    is_apart = is_apart || (a.hi[k] < b.lo[k] && a.hi[k + 3] < b.lo[k + 3]) ||
               (b.hi[k] < a.lo[k] && b.hi[k + 3] < a.lo[k + 3]);
  }
  return !is_apart && collide(a.group, b.group);
}

/// Whether two items of the same size make a pair.
enum class EqualSizes : std::uint8_t { pair, do_not_pair };

/// Calls `visit(item, other)` for the item at a place of the sorted order, with each larger one that it may
/// meet. Of equal sizes, the later place counts as the larger. It stops when `visit` returns false.
template <class Visit>
OSCULATE_PORTABLE void for_each_partner(const BoxTree& tree, std::uint32_t place, EqualSizes equal,
                                        Visit visit) {
  const MovingBox own = tree.nodes[place];
  int level = tree.levels - 1;
  for (std::uint32_t i = 0; i < tree.width(level);) {
    const MovingBox& node = tree.nodes[tree.first[level] + i];
    static_assert(BoxTree::fan_out == 4);
    const std::uint64_t last_place = (std::uint64_t{i + 1} << (2 * level)) - 1;
    const bool has_larger =
        node.size > own.size || (node.size == own.size && equal == EqualSizes::pair && last_place > place);
    if (has_larger && may_meet(own, node)) {
      if (level > 0) {
        --level;
        i *= BoxTree::fan_out;
        continue;
      }
      if (!visit(own.item, node.item)) return;
    }
    for (++i; i % BoxTree::fan_out == 0; i /= BoxTree::fan_out) ++level;
  }
}

}  // namespace osculate::detail::device
