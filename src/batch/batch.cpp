#include "batch/simd.hpp"

#include <osculate/batch.hpp>
#include <osculate/limits.hpp>

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_reduce.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

namespace osculate {
namespace {

/// Enough queries to keep the lanes full, and few enough that their results are still cached when counted.
constexpr std::size_t block = 512;

BatchStats sum(BatchStats a, const BatchStats& b) {
  return {a.filter + b.filter, a.spectral + b.spectral, a.precise + b.precise, a.errors + b.errors};
}

BatchStats solve_block(std::span<const Query> queries, std::span<Impact> results,
                       const BatchOptions& options) {
  if (options.method == Method::automatic && options.backend != Backend::scalar) {
    detail::solve_across_lanes(queries, results);
  } else {
    std::ranges::transform(queries, results.begin(),
                           [&](const Query& query) { return time_of_impact(query, options.method); });
  }
  BatchStats stats;
  for (const Impact& result : results) {
    ++(result.status == Status::error    ? stats.errors
       : result.stage == Stage::filter   ? stats.filter
       : result.stage == Stage::spectral ? stats.spectral
                                         : stats.precise);
  }
  return stats;
}

}  // namespace

BatchStats time_of_impact(std::span<const Query> queries, std::span<Impact> results,
                          const BatchOptions& options) {
  if (queries.size() != results.size()) throw Error("a batch needs as many results as queries");
  using Range = tbb::blocked_range<std::size_t>;
  const auto solve_range = [&](const Range& range, BatchStats stats) {
    for (std::size_t first = range.begin(); first < range.end(); first += block) {
      const std::size_t count = std::min(block, range.end() - first);
      stats = sum(stats, solve_block(queries.subspan(first, count), results.subspan(first, count), options));
    }
    return stats;
  };
  if (options.threads == 1 || queries.size() <= 1) return solve_range({0, queries.size()}, {});

  // A small batch is split finely, since any one query may be a thousand times the others.
  const auto cores = static_cast<unsigned>(tbb::this_task_arena::max_concurrency());
  const std::size_t grain = std::clamp<std::size_t>(queries.size() / (std::size_t{8} * cores), 1, block);
  const auto solve_all = [&] {
    return tbb::parallel_reduce(Range(0, queries.size(), grain), BatchStats{}, solve_range, sum);
  };
  if (options.threads == 0 || options.threads >= cores) return solve_all();
  return tbb::task_arena(static_cast<int>(options.threads)).execute(solve_all);
}

}  // namespace osculate
