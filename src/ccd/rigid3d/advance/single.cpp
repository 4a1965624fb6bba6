// The filter on one task, with its support functions in SIMD. Highway compiles this file once for each
// instruction set, and picks one at run time.

#include "ccd/rigid3d/advance/hit_proof.hpp"
#include "ccd/rigid3d/advance/task.hpp"
#include "numeric/simd/targets.hpp"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ccd/rigid3d/advance/single.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace osculate::detail::rigid3d::HWY_NAMESPACE {
namespace {

namespace scans {
constexpr std::size_t widest_pack = 8;
#include "ccd/rigid3d/advance/simd_lanes.inl"
#include "ccd/rigid3d/advance/support.inl"
}  // namespace scans

// The query keeps its numbers in SIMD registers too, so that a selection is a blend and not a branch.
constexpr std::size_t widest_pack = 1;
#include "ccd/rigid3d/advance/simd_lanes.inl"
#include "numeric/simd/trig.inl"
// These need the operations above.
#include "ccd/rigid3d/advance/round.inl"
#include "ccd/rigid3d/advance/single_query.inl"

}  // namespace
}  // namespace osculate::detail::rigid3d::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace osculate::detail::rigid3d {
namespace {
HWY_EXPORT(run_to_end);
}

std::optional<double> run_single(const Task& task, Verdict& verdict) {
  return HWY_DYNAMIC_DISPATCH(run_to_end)(task, verdict);
}

}  // namespace osculate::detail::rigid3d
#endif
