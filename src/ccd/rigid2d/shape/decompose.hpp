#pragma once

// The convex decomposition of a simple polygon.

#include "ccd/rigid2d/shape/monotone.hpp"

namespace osculate::detail {

/// Indices of some corners of a polygon. They are in rising order, and so anticlockwise.
using Ring = std::vector<std::uint32_t>;

/// Cuts a polygon into convex pieces, without adding vertices. Each piece turns left at every corner. It is
/// exact, and takes O(n log n). Its preconditions and its exception are those of `monotone_diagonals`.
[[nodiscard]] std::vector<Ring> convex_pieces(std::span<const Vec2> ring);

}  // namespace osculate::detail
