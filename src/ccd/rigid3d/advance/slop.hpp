#pragma once

#include "ccd/rigid3d/advance/hit_proof.hpp"

namespace osculate::detail::rigid3d {

/// As `resume`, for a task with a slop. docs/space-filter.md says what it proves.
/// @pre `start` is the task's `approach_at_start`.
[[nodiscard]] OSCULATE_SHARED std::optional<double> run_with_slop(Runner runner, const Task& task,
                                                                  const Approach& start, double apart_until,
                                                                  Verdict& verdict);

/// Goes on from `clear_until` with a task whose cores overlap, and returns what `run_filter` does. Each step
/// takes its axis from EPA, which is slower than `Task::lift` but also right near an edge.
/// @pre Neither part is a half-space.
[[nodiscard]] OSCULATE_SHARED std::optional<double> run_sunk(const Task& task, double clear_until,
                                                             Verdict& verdict);

}  // namespace osculate::detail::rigid3d
