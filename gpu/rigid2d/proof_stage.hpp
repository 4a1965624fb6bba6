#pragma once

// The whole of the CPU's filter on one query, for the few that need more than the rounds can prove: overlaps,
// flat landings and slops. It starts again from the window's start.

#include "gpu/rigid2d/arrays.hpp"

namespace osculate::detail::device {

/// @pre The filter left the query for this stage.
OSCULATE_PORTABLE void run_item(RigidProofs /*kernel*/, const RigidJob& job, std::uint32_t i) {
  const auto [index, a, b] = read_question(job, i);
  const Request request = load_request(job, i);
  Verdict verdict{};
  run_to_verdict<scalar::FeaturesBy<scalar::MinkowskiWalk>>(
      task_of(job.shapes[a.shape].hull, job.shapes[b.shape].hull, a.motion, b.motion, request), verdict,
      [](double /*time*/) {}, most_steps);
  if (verdict.outcome == Outcome::miss) return write_device_miss(job, i, request.window.hi, Stage::filter);
  // A caller without an array for depths reads them from what `finish` returns.
  if (verdict.outcome == Outcome::overlap && job.results.depth == nullptr && job.verdicts == nullptr)
    return write_progress(job.results, i, Progress::undecided, verdict.safe);
  if (verdict.outcome != Outcome::undecided) return write_found(job, i, verdict, Stage::filter);
  // With a slop the Chebyshev pass could only prove a miss, and it proves no more of those.
  write_progress(job.results, i, request.slop > 0 ? Progress::undecided : waits::for_chebyshev, verdict.safe);
}

}  // namespace osculate::detail::device
