#pragma once

// The stages of a time-of-impact query, chained together. The batch call enters here after its own filter.

#include "ccd/rigid2d/query/exact_impact.hpp"
#include "ccd/search/refusal.hpp"

#include <osculate/toi.hpp>
#include <osculate/trace.hpp>

namespace osculate::detail {

/// Answers a query through all the stages.
[[nodiscard]] Impact solve(const Body& a, const Body& b, const Settings& settings, Method method,
                           Trace* trace = nullptr);

/// The time up to which the filter proves two bodies apart. It is the window's start if the filter proves
/// nothing, and `nullopt` if it proves a miss.
[[nodiscard]] std::optional<double> filter_until(const Body& a, const Body& b, const Settings& settings,
                                                 Trace* trace);

/// Runs the later stages on the time after `clear_until`, which the filter left undecided. Bodies that slide
/// on each other take a shortcut. Errors go in the result.
[[nodiscard]] Impact solve_past_filter(const Body& a, const Body& b, const Settings& settings,
                                       double clear_until, Trace* trace = nullptr);

/// Like `solve` with the automatic method, but without SIMD instructions.
[[nodiscard]] Impact solve_portably(const Query& query);

}  // namespace osculate::detail
