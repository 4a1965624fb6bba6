#pragma once

// Runs the filter on one vertex-face or edge-edge query, on the CPU or on a thread of a device.

#include "ccd/linear/pair.hpp"

namespace osculate::detail::straight {

using namespace scalar;

#include "ccd/linear/triple.inl"
// filter.inl needs triple.inl.
#include "ccd/linear/filter.inl"

template <Kind kind>
OSCULATE_PORTABLE FilterResult<double> run_filter(const Pair& pair, const FilterSettings& aim) {
  Vertices x{};
  OSCULATE_UNROLL
  for (int i = 0; i < 4; ++i) {
    const linear::Path<Vec3>& path = pair.vertex[i];
    x.start[i] = {path.start.x, path.start.y, path.start.z};
    x.end[i] = {path.end.x, path.end.y, path.end.z};
  }
  FilterResult<double> findings{};
  findings.outcome = cull<kind>(x, aim.separation);
  for (int step = 0; step < most_steps && findings.outcome == outcome::nothing_yet; ++step)
    findings = advance<kind>(x, aim, findings.clear, findings.safe);
  return findings;
}

}  // namespace osculate::detail::straight
