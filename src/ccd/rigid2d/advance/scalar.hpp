#pragma once

// The filter's lane code, instantiated for a single double, and some helpers that only scalar code needs.

#include "ccd/rigid2d/advance/column.hpp"

namespace osculate::detail::scalar {

#include "ccd/rigid2d/advance/vector.inl"
// Each include needs the one above it.
#include "ccd/rigid2d/advance/poses.inl"

#include "ccd/rigid2d/advance/step.inl"

OSCULATE_PORTABLE Vector vector_of(const Vec2& v) { return {v.x, v.y}; }
OSCULATE_PORTABLE Vector place_of(const HullCorner& corner) { return {corner.x, corner.y}; }
OSCULATE_PORTABLE Vector normal_of(const HullCorner& corner) { return {corner.normal_x, corner.normal_y}; }

/// 1 for body 0 and -1 for body 1, without a branch.
OSCULATE_PORTABLE double sign_of_body(int body) { return 1 - 2 * body; }

/// Reads the row `first` for body 0, and the row `second` for body 1.
OSCULATE_PORTABLE double of_body(Column column, int first, int second, int body) {
#ifdef __CUDA_ARCH__
  // An index would move the rows from registers to memory.
  return body == 0 ? column[first] : column[second];
#else
  return column[first + body * (second - first)];  // A branch would be mispredicted half of the time.
#endif
}

}  // namespace osculate::detail::scalar
