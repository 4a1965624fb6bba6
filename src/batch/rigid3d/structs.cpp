// Batches of queries in space.

#include "batch/scheduler.hpp"
#include "ccd/rigid3d/advance/filter.hpp"
#include "ccd/rigid3d/query/exact_impact.hpp"
#include "ccd/search/refusal.hpp"
#include "ccd/search/stats.hpp"
#include "core/budget.hpp"
#include "gpu/rigid3d/batch.hpp"

#include <osculate/limits.hpp>

namespace osculate::detail::rigid3d {
namespace {

BatchStats answer_in_turn(std::span<const space::Query> queries, std::span<space::Impact> results,
                          const BatchOptions& options) {
  BatchStats stats;
  std::size_t tallied = 0;
  const auto write = [&](std::size_t i, space::Impact impact) {
    tally(impact, stats);
    ++tallied;
    results[i] = std::move(impact);
  };
  const auto answer_exactly = [&](std::size_t i, double clear_until) {
    write(i, solve_exactly(queries[i].a, queries[i].b, queries[i].settings, clear_until));
  };

  const bool is_filtered = options.method == Method::automatic;
  std::size_t next = 0;
  // A reference fits in a `std::function` without allocating.
  if (is_filtered && options.backend != Backend::scalar)
    next = run_filter_across_lanes(queries, results, std::cref(answer_exactly));
  for (; next < queries.size(); ++next) {
    const auto& [a, b, settings] = queries[next];
    if (const std::string_view reason = reason_to_stop(); !reason.empty()) {
      write(next, refusal<space::Impact>(reason, settings));
    } else if (const std::optional<double> clear_until =
                   is_filtered ? run_filter_portably(a, b, settings, results[next]) : settings.window.lo) {
      answer_exactly(next, *clear_until);
    }
  }
  stats.filter += queries.size() - tallied;
  return stats;
}

class StructWorkload final : public Workload {
 public:
  StructWorkload(std::span<const space::Query> queries, std::span<space::Impact> results)
      : Workload({.size = queries.size(), .longest_range = 1024}), queries_(queries), results_(results) {}

  [[nodiscard]] BatchStats answer_on_cpu(std::size_t begin, std::size_t end,
                                         const BatchOptions& options) const override {
    return answer_in_turn(queries_.subspan(begin, end - begin), results_.subspan(begin, end - begin),
                          options);
  }

  [[nodiscard]] BatchStats answer_on_device(device::Batcher& batcher) const override {
    return device::solve_on_device(batcher, queries_, results_);
  }

 private:
  std::span<const space::Query> queries_;
  std::span<space::Impact> results_;
};

}  // namespace
}  // namespace osculate::detail::rigid3d

osculate::BatchStats osculate::space::time_of_impact(std::span<const Query> queries,
                                                     std::span<Impact> results, const BatchOptions& options) {
  if (queries.size() != results.size()) throw Error("a batch needs as many results as queries");
  return detail::schedule(detail::rigid3d::StructWorkload(queries, results), options);
}
