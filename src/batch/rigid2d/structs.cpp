#include "batch/rigid2d/structs.hpp"

#include "batch/rigid2d/lane_feeder.hpp"
#include "batch/scheduler.hpp"
#include "gpu/rigid2d/batch.hpp"

#include <osculate/limits.hpp>

namespace osculate::detail {
namespace {

/// A batch of structs, as `LaneFeeder` takes it.
struct StructBatch {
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

  OSCULATE_HOST void prefetch_query(std::size_t i) const { prefetch(&queries[i], sizeof(Query)); }
  OSCULATE_HOST void prefetch_result(std::size_t i) const { prefetch(&results[i], sizeof(Impact)); }

  OSCULATE_HOST void write_miss(std::size_t i, double end) const { detail::write_miss(end, results[i]); }
  OSCULATE_HOST void write_verdict(std::size_t i, const ShapePair& shapes, const Verdict& verdict) const {
    detail::write_verdict(*shapes[0], *shapes[1], verdict, results[i]);
  }
  void write(std::size_t i, Impact impact) const { results[i] = std::move(impact); }

  std::span<const Query> queries;
  std::span<Impact> results;
};

class StructWorkload final : public Workload {
 public:
  StructWorkload(std::span<const Query> queries, std::span<Impact> results)
      : Workload({.size = queries.size(), .longest_range = longest_rigid_range, .may_wake_a_device = true}),
        queries_(queries),
        results_(results) {}

  [[nodiscard]] BatchStats answer_on_cpu(std::size_t begin, std::size_t end,
                                         const BatchOptions& options) const override {
    return answer_in_turn(queries_.subspan(begin, end - begin), results_.subspan(begin, end - begin),
                          options);
  }

  [[nodiscard]] BatchStats answer_on_device(device::Batcher& batcher) const override {
    return device::solve_on_device(batcher, queries_, results_);
  }

 private:
  std::span<const Query> queries_;
  std::span<Impact> results_;
};

}  // namespace

BatchStats answer_in_turn(std::span<const Query> queries, std::span<Impact> results,
                          const BatchOptions& options) {
  if (runs_across_lanes(options)) {
    const StructBatch batch{queries, results};
    return LaneFeeder(batch, 0, queries.size()).run();
  }
  BatchStats stats;
  for (std::size_t i = 0; i < queries.size(); ++i) {
    const std::string_view reason = reason_to_stop();
    results[i] = !reason.empty()                       ? refusal(reason, queries[i].settings)
                 : options.method == Method::automatic ? solve_portably(queries[i])
                                                       : time_of_impact(queries[i], options.method);
    tally(results[i], stats);
  }
  return stats;
}

}  // namespace osculate::detail

osculate::BatchStats osculate::time_of_impact(std::span<const Query> queries, std::span<Impact> results,
                                              const BatchOptions& options) {
  if (queries.size() != results.size()) throw Error("a batch needs as many results as queries");
  return detail::schedule(detail::StructWorkload(queries, results), options);
}
