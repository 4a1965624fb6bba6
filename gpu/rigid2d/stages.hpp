#pragma once

#include "gpu/rigid2d/job.hpp"
#include "gpu/runtime/compaction.hpp"

namespace osculate::detail::device {

/// Puts all the stages for `count` rigid queries on the stream. The host need not wait between them.
inline void enqueue_stages(Executor& executor, const RigidJob& job, std::uint32_t count,
                           const Compactor& compactor, Stream stream) {
  const auto waiting = [&](Progress stage) { return compactor.select(job.results.outcome, stage, stream); };
  // The threads of a warp step together, so the few slow queries are packed anew between rounds. The last
  // round is bounded so that no kernel runs for long.
  constexpr int most_steps = 1024;
  int steps_before = 0;
  for (const int steps : {3, 8, most_steps}) {
    launch<RigidFilter>(executor, steps_before == 0 ? Items{count} : waiting(waits::for_filter),
                        {job, steps_before, steps, steps == most_steps}, stream);
    steps_before += steps;
  }
  launch<RigidChebyshev>(executor, waiting(waits::for_chebyshev), job, stream);
}

}  // namespace osculate::detail::device
