// The filter on one task. Highway compiles this file once for each instruction set, and picks one at run
// time.

#include "ccd/rigid2d/advance/filter.hpp"
#include "ccd/rigid2d/advance/step_control.hpp"
#include "numeric/simd/targets.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ccd/rigid2d/advance/single.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace osculate::detail::HWY_NAMESPACE {
namespace {

// A single query still keeps its numbers in SIMD registers, so that a selection is a blend and not a branch.
constexpr std::size_t widest_pack = 2;
#include "numeric/simd/vector_lanes.inl"

OSCULATE_HOST Real load(const double* from) { return *from; }
OSCULATE_HOST void store(Real x, double* to) { *to = hn::GetLane(x.pack); }

#include "ccd/rigid2d/advance/vector.inl"
#include "numeric/simd/trig.inl"
// Each group of includes needs the groups above it.
#include "ccd/rigid2d/advance/depth.inl"
#include "ccd/rigid2d/advance/face_scan.inl"
#include "ccd/rigid2d/advance/poses.inl"

#include "ccd/rigid2d/advance/step.inl"

#include "ccd/rigid2d/advance/single_query.inl"

template <class Search>
HWY_NOINLINE HWY_FLATTEN scalar::Next choose_with(HullPair& pair, double* rows) {
  return scalar::FeaturesBy<Search>::choose(pair, {rows, 1});
}

template <class Search>
HWY_NOINLINE HWY_FLATTEN bool conclude_with(const HullPair& pair, double* rows, Verdict& verdict) {
  return scalar::FeaturesBy<Search>::conclude(pair, {rows, 1}, verdict);
}

/// The larger number of corners of the two hulls. A half-plane cannot be scanned, so it counts as the
/// maximum.
OSCULATE_HOST int scan_size(const Hull& a, const Hull& b) {
  return a.half_plane || b.half_plane ? Hull::most_corners : std::max(a.count, b.count);
}

/// Uses the SIMD scan for small hulls, and the walk around the Minkowski difference for the others.
struct FeaturesBySize {
  OSCULATE_HOST static scalar::Next choose(HullPair& pair, Column column) {
    const int size = scan_size(pair.hull(0), pair.hull(1));
    if (size > 8) return choose_with<scalar::MinkowskiWalk>(pair, column.top);
    return size > 4 ? choose_with<FaceScan<8>>(pair, column.top) : choose_with<FaceScan<4>>(pair, column.top);
  }
  OSCULATE_HOST static bool conclude(const HullPair& pair, Column column, Verdict& verdict) {
    return scan_size(pair.hull(0), pair.hull(1)) > 8
               ? conclude_with<scalar::MinkowskiWalk>(pair, column.top, verdict)
               : conclude_with<FaceScan<8>>(pair, column.top, verdict);
  }
};

void run_single_on_target(const Task& task, Verdict& verdict, const StepObserver* stepped) {
  run_to_verdict<FeaturesBySize>(task, verdict, [stepped](double t) {
    if (HWY_UNLIKELY(stepped != nullptr)) (*stepped)(t);
  });
}

}  // namespace
}  // namespace osculate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace osculate::detail {
namespace {
HWY_EXPORT(run_single_on_target);
}

void run_single(const Task& task, Verdict& verdict, const StepObserver* stepped) {
  HWY_DYNAMIC_DISPATCH(run_single_on_target)(task, verdict, stepped);
}

}  // namespace osculate::detail
#endif
