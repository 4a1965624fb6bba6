#pragma once

#include "testing/generators/scenario.hpp"

#include <osculate/generate.hpp>

namespace osculate::detail {

/// Turns a scenario into a case. It is given a window, and is moved, turned, mirrored, scaled, renumbered and
/// swapped. None of that changes what happens, because a change that would round a number is left out.
///
/// The families `window_end` and `extreme_scale` are made here. With `keep_size`, only `extreme_scale`
/// changes lengths.
[[nodiscard]] Case transformed_case(const Scenario& scenario, Family family, bool keep_size,
                                    ChoiceSequence& draw);

}  // namespace osculate::detail
