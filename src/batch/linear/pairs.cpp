#include "batch/linear/pairs.hpp"

#include "batch/scheduler.hpp"
#include "ccd/linear/answer.hpp"
#include "ccd/search/stats.hpp"
#include "core/environment.hpp"
#include "gpu/linear/batch.hpp"

#include <algorithm>

namespace osculate::detail::straight {
namespace {

BatchStats run_in_turn(const Batch& batch, std::size_t first, std::size_t end, const BatchOptions& options) {
  std::vector<Pair> pairs(std::min(stretch, end - first));
  std::array<FilterResult<double>, stretch> findings;
  BatchStats stats;
  for (; first < end; first += pairs.size()) {
    pairs.resize(std::min(stretch, end - first));
    batch.load(first, pairs);
    // The exact stage refuses what it is given after a stop.
    if (options.method == Method::spectral || !reason_to_stop().empty()) {
      findings.fill({});
    } else if (options.backend == Backend::scalar) {
      for (std::size_t i = 0; i < pairs.size(); ++i)
        findings[i] = filter_one(batch.kind, pairs[i], batch.aim);
    } else {
      filter_across_lanes(batch.kind, pairs, batch.aim, findings.data());
    }
    stats = sum(stats, batch.take(first, pairs, {findings.data(), pairs.size()}));
  }
  return stats;
}

class LinearWorkload final : public Workload {
 public:
  explicit LinearWorkload(const Batch& batch) : Workload({batch.count, 8 * stretch}), batch_(batch) {}

  [[nodiscard]] BatchStats answer_on_cpu(std::size_t begin, std::size_t end,
                                         const BatchOptions& options) const override {
    return run_in_turn(batch_, begin, end, options);
  }

  [[nodiscard]] BatchStats answer_on_device(device::Batcher& batcher) const override {
    return device::solve_on_device(batcher, batch_);
  }

 private:
  const Batch& batch_;
};

template <class Query, class Result>
BatchStats answer_all(std::span<const Query> queries, std::span<Result> results,
                      const linear::Settings& settings, const BatchOptions& options) {
  const DefaultEnvironment environment;
  if (queries.size() != results.size()) throw Error("a batch needs as many results as queries");
  if (const std::string_view fault = input_error(settings); !fault.empty()) {
    std::ranges::fill(results, Result{.message = fault});
    return {.errors = results.size()};
  }
  const FilterSettings aim = filter_settings_of(settings);
  const auto load = [&](std::size_t first, std::span<Pair> pairs) {
    for (std::size_t i = 0; i < pairs.size(); ++i) pairs[i] = pair_of(queries[first + i]);
  };
  const auto take = [&](std::size_t first, std::span<const Pair> pairs,
                        std::span<const FilterResult<double>> findings) {
    BatchStats stats;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      if constexpr (std::is_same_v<Result, Answer>) {
        results[first + i] = finish(kind_of<Query>, pairs[i], aim, findings[i]);
      } else {
        results[first + i] = in_the_plane(finish(kind_of<Query>, pairs[i], aim, findings[i]));
      }
      tally(results[first + i], stats);
    }
    return stats;
  };
  return run({kind_of<Query>, queries.size(), aim, load, take}, options);
}

}  // namespace

BatchStats run(const Batch& batch, const BatchOptions& options) {
  return schedule(LinearWorkload(batch), options);
}

}  // namespace osculate::detail::straight

namespace osculate::linear {

BatchStats time_of_impact(std::span<const VertexFace> queries, std::span<Impact<Vec3>> results,
                          const Settings& settings, const BatchOptions& options) {
  return detail::straight::answer_all(queries, results, settings, options);
}

BatchStats time_of_impact(std::span<const EdgeEdge> queries, std::span<Impact<Vec3>> results,
                          const Settings& settings, const BatchOptions& options) {
  return detail::straight::answer_all(queries, results, settings, options);
}

BatchStats time_of_impact(std::span<const PointSegment> queries, std::span<Impact<Vec2>> results,
                          const Settings& settings, const BatchOptions& options) {
  return detail::straight::answer_all(queries, results, settings, options);
}

}  // namespace osculate::linear
