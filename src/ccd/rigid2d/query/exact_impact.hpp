#pragma once

// The time of impact by the spectral and precise stages, for the queries that the filter cannot settle.

#include <osculate/toi.hpp>
#include <osculate/trace.hpp>

namespace osculate::detail {

/// The filter has proved that nothing ends the query from the window's start up to `clear_until`, unless
/// `clear_until` is the start. Errors go in the result.
[[nodiscard]] Impact solve_exactly(const Body& a, const Body& b, const Settings& settings, double clear_until,
                                   Trace* trace);

}  // namespace osculate::detail
