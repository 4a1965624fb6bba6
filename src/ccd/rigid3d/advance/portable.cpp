// The filter in plain doubles, without SIMD.

#include "ccd/rigid3d/advance/hit_proof.hpp"
#include "ccd/rigid3d/advance/task.hpp"

#include <bit>

namespace osculate::detail::rigid3d {
namespace portable {
namespace {

using namespace scalar;

constexpr int lanes = 1;
OSCULATE_HOST std::uint32_t bits_of(Mask a) { return a ? 1 : 0; }
OSCULATE_HOST Mask mask_of(std::uint32_t bits) { return bits != 0; }
OSCULATE_HOST double read_lane(Real x, int /*lane*/) { return x; }
OSCULATE_HOST void write_lane(Real& x, int /*lane*/, double to) { x = to; }
OSCULATE_HOST Real lane_numbers() { return 0; }
OSCULATE_HOST Real largest_lane(Real x) { return x; }

#include "ccd/rigid3d/advance/vector.inl"

namespace scans {
#include "ccd/rigid3d/advance/support.inl"
}

#include "ccd/rigid3d/advance/round.inl"
#include "ccd/rigid3d/advance/single_query.inl"

}  // namespace
}  // namespace portable

std::optional<double> run_portably(const Task& task, space::Impact& impact) {
  return portable::run_to_end(task, impact);
}

}  // namespace osculate::detail::rigid3d
