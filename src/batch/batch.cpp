#include "batch/lanes.hpp"
#include "batch/stretches.hpp"
#include "ccd/rigid2d/query/toi.hpp"
#include "ccd/search/stats.hpp"
#include "core/environment.hpp"
#include "core/threads.hpp"
#include "gpu/runtime/batcher.hpp"

#include <osculate/batch.hpp>
#include <osculate/limits.hpp>

#include <algorithm>

namespace osculate {
namespace {

/// Enough queries for one thread to keep its lanes full.
constexpr std::size_t largest_grain = 1024;
/// Below this, `Backend::automatic` does not wake a device.
constexpr std::size_t least_for_a_device = std::size_t{1} << 20U;

/// A batch of structs, as `LaneFeeder` takes it.
struct StructBatch {
  using ShapeData = detail::ShapeData;

  [[nodiscard]] const Body& body(std::size_t i, int side) const {
    return side == 0 ? queries[i].a : queries[i].b;
  }
  [[nodiscard]] const ShapeData* shape(std::size_t i, int side) const {
    return &ShapeData::of(body(i, side).shape);
  }
  [[nodiscard]] const Motion& motion(std::size_t i, int side) const { return body(i, side).motion; }
  [[nodiscard]] const Settings& settings(std::size_t i) const { return queries[i].settings; }
  [[nodiscard]] const Query& query(std::size_t i) const { return queries[i]; }
  [[nodiscard]] static Impact refusal(std::size_t /*i*/) { return {}; }

  OSCULATE_HOST void prefetch_query(std::size_t i) const { detail::prefetch(&queries[i], sizeof(Query)); }
  OSCULATE_HOST void prefetch_result(std::size_t i) const { detail::prefetch(&results[i], sizeof(Impact)); }

  OSCULATE_HOST void write_miss(std::size_t i, double end) const { detail::write_miss(end, results[i]); }
  OSCULATE_HOST void write_verdict(std::size_t i, const detail::ShapePair& shapes,
                                   const detail::Verdict& verdict) const {
    detail::write_verdict(*shapes[0], *shapes[1], verdict, results[i]);
  }
  void write(std::size_t i, Impact impact) const { results[i] = std::move(impact); }

  std::span<const Query> queries;
  std::span<Impact> results;
};

BatchStats solve_in_turn(std::span<const Query> queries, std::span<Impact> results,
                         const BatchOptions& options) {
  const detail::DefaultEnvironment environment;
  if (options.method == Method::automatic && options.backend != Backend::scalar) {
    const StructBatch batch{queries, results};
    return detail::LaneFeeder(batch, 0, queries.size()).run();
  }
  BatchStats stats;
  for (std::size_t i = 0; i < queries.size(); ++i) {
    const std::string_view reason = detail::reason_to_stop();
    results[i] = !reason.empty()                       ? detail::refusal(reason, queries[i].settings)
                 : options.method == Method::automatic ? detail::solve_portably(queries[i])
                                                       : time_of_impact(queries[i], options.method);
    detail::tally(results[i], stats);
  }
  return stats;
}

BatchStats solve_on_cores(std::span<const Query> queries, std::span<Impact> results,
                          const BatchOptions& options) {
  return detail::spread_over_cores(queries.size(), largest_grain, [&](std::size_t first, std::size_t count) {
    return solve_in_turn(queries.subspan(first, count), results.subspan(first, count), options);
  });
}

bool takes_a_device(std::size_t count, const BatchOptions& options) {
  return options.method == Method::automatic &&
         (options.backend == Backend::cuda || options.backend == Backend::cuda_host ||
          (options.backend == Backend::automatic && count >= least_for_a_device));
}

BatchStats solve_with_device(std::span<const Query> queries, std::span<Impact> results,
                             const BatchOptions& options) {
  const bool optional = options.backend == Backend::automatic;
  try {
    return detail::device::with_batcher(
        optional ? Backend::cuda : options.backend, options.device_memory,
        [&](detail::device::Batcher& batcher) { return batcher.solve(queries, results); });
  } catch (const Error&) {
    // After a stop, the cores give each query its refusal.
    if (!optional && detail::reason_to_stop().empty()) throw;
  }
  return solve_on_cores(queries, results, options);
}

}  // namespace

BatchStats time_of_impact(std::span<const Query> queries, std::span<Impact> results,
                          const BatchOptions& options) {
  if (queries.size() != results.size()) throw Error("a batch needs as many results as queries");
  const bool device = takes_a_device(queries.size(), options);
  if (!device && (options.threads == 1 || queries.size() <= 1))
    return solve_in_turn(queries, results, options);
  return detail::with_threads(options.threads, [&] {
    return (device ? solve_with_device : solve_on_cores)(queries, results, options);
  });
}

BatchStats detail::solve_on_threads(std::size_t count, unsigned threads,
                                    const std::function<BatchStats(std::size_t, std::size_t)>& solve) {
  if (threads == 1 || count <= 1) return solve(0, count);
  return with_threads(threads, [&] { return spread_over_cores(count, largest_grain, solve); });
}

BatchStats detail::solve_in_stretches(
    std::size_t count, const BatchOptions& options,
    const std::function<void(std::size_t, std::span<Query>)>& load,
    const std::function<void(std::size_t, std::span<const Impact>)>& store) {
  const bool device = options.backend != Backend::automatic && takes_a_device(count, options);
  const auto solve = [&](std::size_t first, std::size_t size) {
    std::vector<Query> queries(std::min(size, device ? least_for_a_device : largest_grain));
    std::vector<Impact> results(queries.size());
    BatchStats stats;
    for (const std::size_t end = first + size; first < end; first += queries.size()) {
      queries.resize(std::min(queries.size(), end - first));
      results.resize(queries.size());
      load(first, queries);
      stats = sum(stats, (device ? solve_with_device : solve_in_turn)(queries, results, options));
      store(first, results);
    }
    return stats;
  };
  return device ? with_threads(options.threads, [&] { return solve(0, count); })
                : solve_on_threads(count, options.threads, solve);
}

}  // namespace osculate
