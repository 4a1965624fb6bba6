// A round of the filter in plain doubles. It is included after the operations of numeric/simd/lanes.hpp.
// simd_lanes.inl has the same operations on vectors.

constexpr int lanes = 1;
OSCULATE_PORTABLE std::uint32_t bits_of(Mask a) { return a ? 1 : 0; }
OSCULATE_PORTABLE Mask mask_of(std::uint32_t bits) { return bits != 0; }
OSCULATE_PORTABLE double read_lane(Real x, int /*lane*/) { return x; }
OSCULATE_PORTABLE void write_lane(Real& x, int /*lane*/, double to) { x = to; }
OSCULATE_PORTABLE Real lane_numbers() { return 0; }
OSCULATE_PORTABLE Real largest_lane(Real x) { return x; }

#include "ccd/rigid3d/advance/vector.inl"

namespace scans {
#include "ccd/rigid3d/advance/support.inl"
}

#include "ccd/rigid3d/advance/round.inl"
