#pragma once

// Flat landings, in which two faces are exactly parallel. Rounded poses cannot prove that, but the inputs
// can: two bodies with equal angles and equal spins never rotate relative to each other, and the cross
// product of two edges has an exact sign.

#include "ccd/rigid2d/advance/column.hpp"

namespace osculate::detail {

/// Whether the owner's face and the other body's lowest edge are proved exactly parallel at the time `t`.
/// @pre They are near enough to face each other.
[[nodiscard]] OSCULATE_SHARED_CALL bool are_parallel_at(const HullPair& pair, Column column, double t);

/// For a column with the flag `may_hit_flat`. If two parallel faces meet along a segment, it writes the
/// verdict and returns true.
[[nodiscard]] OSCULATE_SHARED_CALL bool read_flat_hit(const HullPair& pair, Column column, Verdict& verdict);

}  // namespace osculate::detail
