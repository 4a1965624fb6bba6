#include "batch/simd.hpp"
#include "batch/stats.hpp"
#include "batch/threads.hpp"
#include "contact/toi.hpp"
#include "gpu/batcher.hpp"
#include "numeric/environment.hpp"

#include <osculate/batch.hpp>
#include <osculate/limits.hpp>

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_reduce.h>

#include <algorithm>

namespace osculate {
namespace {

/// Enough queries for one thread to keep its lanes full.
constexpr std::size_t largest_grain = 1024;
/// Below this, `Backend::automatic` does not wake a device.
constexpr std::size_t least_for_a_device = std::size_t{1} << 20U;

BatchStats solve_in_turn(std::span<const Query> queries, std::span<Impact> results,
                         const BatchOptions& options) {
  const detail::DefaultEnvironment environment;
  if (options.method == Method::automatic && options.backend != Backend::scalar) {
    return detail::solve_across_lanes(queries, results);
  }
  BatchStats stats;
  for (std::size_t i = 0; i < queries.size(); ++i) {
    results[i] = options.method == Method::automatic ? detail::solve_portably(queries[i])
                                                     : time_of_impact(queries[i], options.method);
    detail::tally(results[i], stats);
  }
  return stats;
}

BatchStats solve_on_cores(std::span<const Query> queries, std::span<Impact> results,
                          const BatchOptions& options) {
  using Range = tbb::blocked_range<std::size_t>;
  const auto solve_range = [&](const Range& range, const BatchStats& stats) {
    return detail::sum(stats, solve_in_turn(queries.subspan(range.begin(), range.size()),
                                            results.subspan(range.begin(), range.size()), options));
  };

  // A small batch is split finely, since any one query may be a thousand times the others.

  const std::size_t grain =
      std::clamp<std::size_t>(queries.size() / (std::size_t{8} * detail::cores()), 1, largest_grain);
  return tbb::parallel_reduce(Range(0, queries.size(), grain), BatchStats{}, solve_range, detail::sum);
}

BatchStats solve_with_device(std::span<const Query> queries, std::span<Impact> results,
                             const BatchOptions& options) {
  const bool optional = options.backend == Backend::automatic;
  try {
    return detail::device::with_batcher(
        optional ? Backend::cuda : options.backend, options.device_memory,
        [&](detail::device::Batcher& batcher) { return batcher.solve(queries, results); });
  } catch (const Error&) {
    if (!optional) throw;
  }
  return solve_on_cores(queries, results, options);
}

}  // namespace

BatchStats time_of_impact(std::span<const Query> queries, std::span<Impact> results,
                          const BatchOptions& options) {
  if (queries.size() != results.size()) throw Error("a batch needs as many results as queries");
  const bool device = options.method == Method::automatic &&
                      (options.backend == Backend::cuda || options.backend == Backend::cuda_host ||
                       (options.backend == Backend::automatic && queries.size() >= least_for_a_device));
  if (!device && (options.threads == 1 || queries.size() <= 1))
    return solve_in_turn(queries, results, options);
  return detail::with_threads(options.threads, [&] {
    return (device ? solve_with_device : solve_on_cores)(queries, results, options);
  });
}

}  // namespace osculate
