#pragma once

#include "gpu/rigid3d/job.hpp"
#include "gpu/runtime/memory.hpp"

namespace osculate::detail::device {

/// Puts all the stages for queries in space on the stream. The host need not wait between them.
inline void enqueue_stages(Executor& executor, SpaceJob job, const Items& queries, const Compactor& compactor,
                           Stream stream) {
  const auto pauses = borrow(executor, queries.count * sizeof(rigid3d::NearHit), stream);
  job.pauses = reinterpret_cast<rigid3d::NearHit*>(pauses.get());
  enqueue_rounds<SpaceFilter>(executor, job, queries, 5, compactor, stream);
  // Each kind of proof has a launch of its own, so that the threads of a warp do the same.
  for (const Progress stage : {waits::for_hit_proof, waits::for_proofs})
    launch<SpaceProofs>(executor, compactor.select(job.results.outcome, stage, stream), job, stream);
}

}  // namespace osculate::detail::device
