#pragma once

#include "ccd/rigid2d/context/refusal.hpp"
#include "ccd/rigid2d/query/exact_impact.hpp"

#include <osculate/toi.hpp>
#include <osculate/trace.hpp>

namespace osculate::detail {

/// All the stages.
[[nodiscard]] Impact solve(const Body& a, const Body& b, const Settings& settings, Method method,
                           Trace* trace = nullptr);

/// The time up to which the filter proves two bodies apart: the window's start if it proves nothing, and
/// nothing if that is all of the window.
[[nodiscard]] std::optional<double> filter_until(const Body& a, const Body& b, const Settings& settings,
                                                 Trace* trace);

/// The later stages, for what the filter left after `clear_until`. Bodies that slide on each other have a
/// shortcut. Errors go in the result.
[[nodiscard]] Impact solve_past_filter(const Body& a, const Body& b, const Settings& settings,
                                       double clear_until, Trace* trace = nullptr);

/// `solve` by the automatic method, with no vector instructions.
[[nodiscard]] Impact solve_portably(const Query& query);

}  // namespace osculate::detail
