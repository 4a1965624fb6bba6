#pragma once

// Where pieces of one body meet, the union is not what its pieces say. A point on a seam touches each piece
// and is inside the body.

#include "ccd/rigid2d/classify/pair_touch.hpp"

#include <span>

namespace osculate::detail {

/// Whether a point or a segment that penetrates no piece is inside the other body, or crosses it, on
/// that side.
/// @pre No pair penetrates there.
[[nodiscard]] bool is_inside_seam(Snapshot& now, std::span<const PairTouch> touches, Side side);

}  // namespace osculate::detail
