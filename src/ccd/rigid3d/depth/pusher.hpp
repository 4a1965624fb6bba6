#pragma once

// Separates bodies of any shapes, by pushing body 1 along a few lines until no pair of pieces is in the way.

#include "ccd/rigid3d/classify/snapshot.hpp"
#include "ccd/rigid3d/depth/move.hpp"

namespace osculate::detail::rigid3d {

/// The shortest of the moves that were tried, with an infinite length if none separates the bodies. `least`
/// is tried first, and no shorter move separates them.
[[nodiscard]] Move push_apart(Snapshot& now, Move least);

}  // namespace osculate::detail::rigid3d
