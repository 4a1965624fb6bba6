#pragma once

// Penetration at seams and joints, where the parts of one body meet. Testing the pieces one by one misses it:
// a point on a seam only touches each solid, and a needle through the joint of two polygons only touches each
// of their edges.

#include "ccd/rigid3d/classify/interior.hpp"

#include <climits>

namespace osculate::detail::rigid3d {

/// Whether a piece without an interior is caught between pieces that meet, on that side of the instant.
/// A gap whose order is above `highest_order` counts as zero.
[[nodiscard]] bool is_inside_seam(Snapshot& now, MeshInterior& interior, std::span<const PairTouch> touches,
                                  Side side, int highest_order = INT_MAX);

}  // namespace osculate::detail::rigid3d
