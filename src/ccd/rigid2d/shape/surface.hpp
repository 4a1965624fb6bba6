#pragma once

// Which faces are open to the outside, where parts abut or overlap. These are measured in doubles, and take
// parts within rounding of each other as joined.

#include "ccd/rigid2d/shape/convex_pieces.hpp"
#include "core/budget.hpp"

#include <osculate/interval.hpp>

#include <vector>

namespace osculate::detail {

/// A part of a face that no other part covers.
struct Stretch {
  Vec2 from;
  Vec2 to;
  std::uint32_t face = 0;
};

/// Appends the open stretches of a face, within `extent` of its length from its start.
void add_surface(const ConvexPieces& model, std::uint32_t face, Interval extent,
                 std::vector<Stretch>& surface, BudgetMeter& budget);

/// Whether a point is in, or within `slack` of, the unrounded core of a solid piece.
[[nodiscard]] bool is_covered(const ConvexPieces& model, Vec2 point, double slack, BudgetMeter& budget);

}  // namespace osculate::detail
