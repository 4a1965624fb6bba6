#pragma once

// The time of impact in space by the spectral and precise stages, for the queries that the filter cannot
// settle.

#include <osculate/space/trace.hpp>

namespace osculate::detail::rigid3d {

/// Answers any query. `clear_until` is what `run_filter` returned, or the window's start. Errors go in the
/// result.
[[nodiscard]] space::Impact solve_exactly(const space::Body& a, const space::Body& b,
                                          const Settings& settings, double clear_until,
                                          space::Trace* trace = nullptr);

}  // namespace osculate::detail::rigid3d
