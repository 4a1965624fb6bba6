// The filter in plain doubles, without SIMD.

#include "ccd/rigid2d/advance/filter.hpp"
#include "ccd/rigid2d/advance/outline_candidates.hpp"
#include "ccd/rigid2d/advance/step_control.hpp"
#include "ccd/rigid2d/shape/predicates.hpp"

#include <algorithm>
#include <optional>

namespace osculate::detail {
namespace scalar {
namespace {

constexpr int lanes = 1;
OSCULATE_HOST unsigned bits_of(Mask a) { return a ? 1 : 0; }

#include "ccd/rigid2d/advance/depth.inl"
#include "ccd/rigid2d/advance/outlines.inl"
#include "ccd/rigid2d/advance/single_query.inl"

}  // namespace
}  // namespace scalar

void run_portably(const Task& task, Verdict& verdict) {
  scalar::run_to_verdict<scalar::FeaturesBy<scalar::MinkowskiWalk>>(task, verdict, [](double) {});
}

void run_portably(const OutlineTask& task, OutlineVerdict& verdict) {
  scalar::search_outlines(task, verdict, run_portably, [](double) {});
}

}  // namespace osculate::detail
