#pragma once

// The filter's input and output for shapes that are concave, have several parts, or are too large for a hull.

#include "ccd/rigid2d/advance/task.hpp"
#include "ccd/rigid2d/shape/edge_tree.hpp"

#include <array>

namespace osculate::detail {

struct OutlineTask {
  /// It has no slop. Of a hull that has no corners, the reach and the radius still count.
  Task task;
  /// Empty for a hull of a few corners, and for a half-plane.
  std::array<EdgeTree, 2> trees;
};

/// A hit has one contact, whose sites are numbered within the outlines of these parts.
struct OutlineVerdict : Verdict {
  std::array<std::uint32_t, 2> part{};
};

}  // namespace osculate::detail
