#pragma once

#include <osculate/toi.hpp>
#include <osculate/trace.hpp>

namespace osculate::detail {

/// Answers a query with the spectral and precise stages. The filter has proved that nothing ends the query
/// from the window's start up to `clear_until`, unless that is the start. Errors go in the result.
[[nodiscard]] Impact solve_exactly(const Body& a, const Body& b, const Settings& settings, double clear_until,
                                   Trace* trace);

}  // namespace osculate::detail
