#pragma once

#include "gpu/rigid2d/job.hpp"

namespace osculate::detail::device {

/// Puts all the stages for queries in the plane on the stream. The host need not wait between them.
inline void enqueue_stages(Executor& executor, const RigidJob& job, const Items& queries,
                           const Compactor& compactor, Stream stream) {
  const auto waiting = [&](Progress stage) { return compactor.select(job.results.outcome, stage, stream); };
  enqueue_rounds<RigidFilter>(executor, job, queries, 3, compactor, stream);
  launch<RigidProofs>(executor, waiting(waits::for_proofs), job, stream);
  launch<RigidChebyshev>(executor, waiting(waits::for_chebyshev), job, stream);
}

}  // namespace osculate::detail::device
