#pragma once

// The rounds of conservative advancement, in the plane or in space.

#include "gpu/rigid/results.hpp"
#include "gpu/runtime/compaction.hpp"

namespace osculate::detail::device {

/// No thread takes more steps than this in one kernel, so that no kernel runs for long.
inline constexpr int most_steps = 1024;

/// The arguments of one round.
template <class Job>
struct RoundOf {
  Job queries;
  int steps_before;  ///< The steps that each query has had in earlier rounds.
  int steps;         ///< The steps that each query may take in this round.
  bool last_round;
};

/// The threads of a warp step together, so the few slow queries are packed anew between rounds. Most queries
/// should end within `first_steps`.
template <class Filter, class Job>
void enqueue_rounds(Executor& executor, const Job& job, const Items& queries, int first_steps,
                    const Compactor& compactor, Stream stream) {
  int steps_before = 0;
  for (const int steps : {first_steps, 8, most_steps}) {
    const Items items =
        steps_before == 0 ? queries : compactor.select(job.results.outcome, waits::for_filter, stream);
    launch<Filter>(executor, items, {job, steps_before, steps, steps == most_steps}, stream);
    steps_before += steps;
  }
}

}  // namespace osculate::detail::device
