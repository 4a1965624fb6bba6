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

#include "ccd/rigid3d/advance/state.inl"
// Each group of includes needs the groups above it.
#include "ccd/rigid3d/advance/gjk.inl"
#include "ccd/rigid3d/advance/poses.inl"
#include "ccd/rigid3d/advance/step.inl"

#include "ccd/rigid3d/advance/round.inl"

}  // namespace
}  // namespace portable

std::optional<double> run_portably(const Task& task, space::Impact& impact) {
  std::array<portable::Round, 1> one{};
  portable::Round& q = one[0];
  if (!portable::load_query(task, 0, q)) return task.settings->window.lo;
  while (q.busy != 0) portable::run_round(one);
  if (q.missed != 0) {
    write_miss(q.end, impact);
    return std::nullopt;
  }
  if (q.near != 0 && portable::prove_hit_in(q, 0, impact)) return std::nullopt;
  return q.t;
}

}  // namespace osculate::detail::rigid3d
