#pragma once

#include "testing/generators/scenario.hpp"

#include <osculate/generate.hpp>

namespace osculate::detail {

/// Turns a scenario into a case. It is given a window, and is moved, turned, mirrored, scaled, renumbered and
/// swapped. None of that changes what happens, because a change that would round a number is left out.
///
/// The families `window_end` and `extreme_scale` are made here. With `keep_size`, only `extreme_scale`
/// changes lengths.
///
/// `rate_in_space` is set for a case that is to be extruded. A spinning body's orientation is rational only
/// at the touch, so that stays at t = 0, and time runs at this rate, from 1/2 to 1.
[[nodiscard]] Case transformed_case(const Scenario& scenario, Family family, bool keep_size,
                                    std::optional<double> rate_in_space, ChoiceSequence& draw);

/// A window about the touch, in the scenario's time.
[[nodiscard]] Interval draw_span(const Scenario& scenario, ChoiceSequence& draw);

/// Only the window and the answers of a case, for a scenario whose time is `rate` times the query's. The
/// family `window_end` moves an end of the window.
[[nodiscard]] Case answers_of(const Scenario& scenario, Family family, Interval window, const Dyadic& rate,
                              ChoiceSequence& draw);

}  // namespace osculate::detail
