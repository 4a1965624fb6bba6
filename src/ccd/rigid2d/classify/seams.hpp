#pragma once

// Penetration at seams and joints, where the pieces of one body meet. Testing the pieces one by one misses
// it: a point on a seam only touches each piece, but it is inside the body.

#include "ccd/rigid2d/classify/pair_touch.hpp"

#include <span>

namespace osculate::detail {

/// Whether a point or a segment that penetrates no single piece is inside the other body or crosses it, on
/// one side of the instant.
/// @pre No pair of pieces penetrates there.
[[nodiscard]] bool is_inside_seam(Snapshot& now, std::span<const PairTouch> touches, Side side);

}  // namespace osculate::detail
