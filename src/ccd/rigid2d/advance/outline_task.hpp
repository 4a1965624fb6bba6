#pragma once

// The filter's input and output for shapes that are concave, have several parts, or are too large for a hull.

#include "ccd/rigid2d/advance/task.hpp"
#include "ccd/rigid2d/shape/edge_tree.hpp"

#include <array>

namespace osculate::detail {

struct OutlineTask {
  /// Its slop is always 0. For a shape that has no hull, the `Hull` still gives the reach and the radius.
  Task task;
  /// A tree is empty for a hull of a few corners, and for a half-plane.
  std::array<EdgeTree, 2> trees;
};

/// A hit has one contact. Its sites are numbered within the outlines of the parts in `part`.
struct OutlineVerdict : Verdict {
  std::array<std::uint32_t, 2> part{};
};

}  // namespace osculate::detail
