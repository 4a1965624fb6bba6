#pragma once

// Two bodies that turn only about the same coordinate axis, as crates on a floor do. Their gap along that
// axis is a quadratic in time with exact coefficients, so it can be told from zero however small it is.

#include "ccd/rigid3d/advance/hit_proof.hpp"

namespace osculate::detail::rigid3d {

/// Writes the answer and returns true, if the bodies are upright and that gap proves one: a miss, a touch at
/// the window's start, or an overlap that is too shallow for doubles to measure.
/// @pre `start` is the task's `approach_at_start`.
[[nodiscard]] OSCULATE_SHARED bool settle_upright(const Approach& start, const Settings& settings,
                                                  Verdict& verdict);

}  // namespace osculate::detail::rigid3d
