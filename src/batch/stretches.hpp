#pragma once

#include <osculate/batch.hpp>

#include <functional>

namespace osculate::detail {

/// Whether these options give every batch to the SIMD lanes.
inline bool runs_across_lanes(const BatchOptions& options) {
  return options.method == Method::automatic &&
         (options.backend == Backend::automatic || options.backend == Backend::simd);
}

/// Calls `solve(first, count)` on stretches that cover all the queries, on at most so many threads; 0 for one
/// a core.
BatchStats solve_on_threads(std::size_t count, unsigned threads,
                            const std::function<BatchStats(std::size_t first, std::size_t count)>& solve);

/// The batch call for queries that are kept in another form. They are converted a stretch at a time, so they
/// stay in the cache. Many threads call both functions, on stretches that start at the query `first`. `load`
/// must set every member.
BatchStats solve_in_stretches(std::size_t count, const BatchOptions& options,
                              const std::function<void(std::size_t first, std::span<Query>)>& load,
                              const std::function<void(std::size_t first, std::span<const Impact>)>& store);

}  // namespace osculate::detail
