#pragma once

// Penetration at seams, where the solid parts of one body meet. Testing the pieces one by one misses it: a
// point on a seam only touches each part, although it is inside their union.

#include "ccd/rigid3d/classify/pair_touch.hpp"

namespace osculate::detail::rigid3d {

/// Whether a piece without an interior is inside the union of the solids that touch it, on that side of the
/// instant.
[[nodiscard]] bool is_inside_seam(Snapshot& now, std::span<const PairTouch> touches, Side side);

}  // namespace osculate::detail::rigid3d
