#pragma once

// Finds the surface of a shape whose parts abut or overlap: the stretches of its faces that are open to the
// outside. This is measured in doubles, and parts within a rounding error of each other count as joined.

#include "ccd/rigid2d/shape/convex_pieces.hpp"
#include "core/budget.hpp"

#include <osculate/interval.hpp>

#include <vector>

namespace osculate::detail {

/// A segment of a face that no other part covers.
struct SurfaceSegment {
  Vec2 from;
  Vec2 to;
  std::uint32_t face = 0;
};

/// Appends the uncovered stretches of a face to `surface`. It looks only at the distances in `extent` from
/// the face's start.
void append_surface(const ConvexPieces& shape, std::uint32_t face, Interval extent,
                    std::vector<SurfaceSegment>& surface, BudgetMeter& budget);

/// Whether a point is within `slack` of a solid piece, not counting the piece's radius.
[[nodiscard]] bool is_covered(const ConvexPieces& shape, Vec2 point, double slack, BudgetMeter& budget);

}  // namespace osculate::detail
