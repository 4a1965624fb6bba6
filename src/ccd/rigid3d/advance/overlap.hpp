#pragma once

// Two convex parts that overlap at the start of the window.

#include "ccd/rigid3d/advance/hit_proof.hpp"

namespace osculate::detail::rigid3d {

/// The error of a smaller depth would be more than 2⁻²⁰ of it.
OSCULATE_SHARED inline double least_measured_depth(const Approach& start) {
  return 0x1p22 * start.epsilon * start.size;
}

/// Overwrites the verdict. The normal is in the frame of a.
OSCULATE_SHARED void write_overlap(const Approach& start, double depth, Vec3 normal, Verdict& verdict);

/// Writes the overlap and returns true, if it can be proved, with its depth within 4εL.
/// @pre `start` is the task's `approach_at_start`.
[[nodiscard]] OSCULATE_SHARED bool settle_overlap(const Task& task, const Approach& start, Verdict& verdict);

}  // namespace osculate::detail::rigid3d
