#pragma once

#include "ccd/linear/batch.hpp"

namespace osculate::detail::straight {

/// Takes the batch through the filter, on the threads of the current arena.
BatchStats run(const Batch& batch, const BatchOptions& options);

/// The filter across SIMD lanes. @pre There are at most `stretch` pairs.
void filter_across_lanes(Kind kind, std::span<const Pair> pairs, const Aim& aim, Findings<double>* findings);

}  // namespace osculate::detail::straight
