#pragma once

#include "ccd/rigid2d/shape/monotone.hpp"

namespace osculate::detail {

/// Corners of a polygon, by rising index, and so anticlockwise.
using Ring = std::vector<std::uint32_t>;

/// Convex pieces that tile a polygon, with no new vertices. Each turns left at every corner.
/// O(n log n), and exact. Its preconditions and its exception are those of `monotone_diagonals`.
[[nodiscard]] std::vector<Ring> convex_pieces(std::span<const Vec2> ring);

}  // namespace osculate::detail
