// The filter in plain doubles.

#include "geometry/planar.hpp"
#include "kernel/candidates.hpp"
#include "kernel/filter.hpp"
#include "kernel/round.hpp"

#include <algorithm>
#include <optional>

namespace osculate::detail {
namespace scalar {
namespace {

constexpr int lanes = 1;
OSCULATE_HOST unsigned bits_of(Mask a) { return a ? 1 : 0; }

#include "kernel/depth.inl"
#include "kernel/outlines.inl"
#include "kernel/whole.inl"

}  // namespace
}  // namespace scalar

void run_portably(const Task& task, Verdict& verdict) {
  scalar::run_whole<scalar::FeaturesBy<scalar::Walk>>(task, verdict, [](double) {});
}

void run_portably(const OutlineTask& task, OutlineVerdict& verdict) {
  scalar::search_outlines(task, verdict, run_portably, [](double) {});
}

}  // namespace osculate::detail
