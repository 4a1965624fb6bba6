#pragma once

// The filter's vector code for one double.

#include "ccd/rigid2d/advance/column.hpp"

namespace osculate::detail::scalar {

#include "ccd/rigid2d/advance/vector.inl"
// Each needs the one above.
#include "ccd/rigid2d/advance/poses.inl"

#include "ccd/rigid2d/advance/step.inl"

OSCULATE_PORTABLE Vector vector_of(const Vec2& v) { return {v.x, v.y}; }
OSCULATE_PORTABLE Vector place_of(const HullCorner& corner) { return {corner.x, corner.y}; }
OSCULATE_PORTABLE Vector normal_of(const HullCorner& corner) { return {corner.normal_x, corner.normal_y}; }

/// 1 for the bit 0 and -1 for the bit 1, without a branch.
OSCULATE_PORTABLE double signed_one(int bit) { return 1 - 2 * bit; }

/// Of two rows, the first for body 0 and the second for body 1.
OSCULATE_PORTABLE double of_body(Column column, int first, int second, int body) {
#ifdef __CUDA_ARCH__
  return body == 0 ? column[first]
                   : column[second];  // An index would move the rows from registers to memory.
#else
  return column[first + body * (second - first)];  // A branch would be mispredicted half of the time.
#endif
}

}  // namespace osculate::detail::scalar
