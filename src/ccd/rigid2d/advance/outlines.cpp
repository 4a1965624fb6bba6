// The filter for outlines, with the entries of a block across SIMD lanes. Highway compiles this file once for
// each instruction set, and picks one at run time.

#include "ccd/rigid2d/advance/filter.hpp"
#include "ccd/rigid2d/advance/hit_proof.hpp"
#include "ccd/rigid2d/advance/outline_candidates.hpp"
#include "ccd/rigid2d/shape/predicates.hpp"
#include "numeric/simd/targets.hpp"

#include <algorithm>
#include <optional>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ccd/rigid2d/advance/outlines.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace osculate::detail::HWY_NAMESPACE {
namespace {

constexpr std::size_t widest_pack = CapsuleBlock::size;
#include "numeric/simd/vector_lanes.inl"

OSCULATE_HOST Real load(const double* from) { return Real(hn::LoadU(Tag(), from)); }
OSCULATE_HOST void store(Real x, double* to) { hn::StoreU(x.pack, Tag(), to); }

#include "ccd/rigid2d/advance/vector.inl"
// This include needs the one above.
#include "ccd/rigid2d/advance/outlines.inl"

void run_outlines_on_target(const OutlineTask& task, OutlineVerdict& verdict, const StepObserver* stepped) {
  search_outlines(
      task, verdict, [](const Task& pair, Verdict& found) { run_single(pair, found); },
      [stepped](double t) {
        if (stepped != nullptr) (*stepped)(t);
      });
}

}  // namespace
}  // namespace osculate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace osculate::detail {
namespace {
HWY_EXPORT(run_outlines_on_target);
}

void run_single(const OutlineTask& task, OutlineVerdict& verdict, const StepObserver* stepped) {
  HWY_DYNAMIC_DISPATCH(run_outlines_on_target)(task, verdict, stepped);
}

}  // namespace osculate::detail
#endif
