#include "gpu/rigid2d/batch.hpp"

#include "ccd/rigid2d/advance/adapter.hpp"
#include "ccd/rigid2d/query/toi.hpp"
#include "gpu/rigid/batch.hpp"
#include "gpu/rigid2d/shape_layout.hpp"
#include "gpu/rigid2d/stages.hpp"

namespace osculate::detail::device {
namespace {

/// A chunk's arrays, in pinned memory or on the device. `RigidBatch` says what the members are for.
struct PlaneArrays {
  using Query = osculate::Query;
  using Impact = osculate::Impact;
  using Layout = PlaneLayout;

  static constexpr std::size_t bytes_per_query = 384;

  void write_settings(std::size_t i, const Settings& settings) const {
    const Request request = request_of(settings);
    windows[i] = request.window;
    separations[i] = request.separation;
    slops[i] = request.slop;
    tolerances[i] = request.tolerance;
  }

  void enqueue(const ShapeTable<Layout>& table, Executor& executor, const Compactor& compactor,
               Stream stream) const {
    const RigidJob job{.a = a,
                       .b = b,
                       .windows = windows,
                       .separations = separations,
                       .slops = slops,
                       .tolerances = tolerances,
                       .shapes = table.records(),
                       .shape_count = table.size(),
                       .results = results,
                       .verdicts = verdicts,
                       .stages = stages};
    enqueue_stages(executor, job, {static_cast<std::uint32_t>(count)}, compactor, stream);
  }

  bool read_result(std::size_t i, const Query& query, Impact& impact) const {
    if (!is_settled(results.outcome[i])) return false;
    if (results.outcome[i] == Progress::miss) {
      write_miss(query.settings.window.hi, impact);
    } else {
      write_device_verdict(query, verdicts[i], impact);
    }
    impact.stage = stages[i];
    return true;
  }

  static Impact solve_on_cpu(const Query& query) {
    return solve(query.a, query.b, query.settings, Method::automatic);
  }

  std::size_t count;
  BumpAllocator allocator;
  BodyArrays<gpu::Bodies> a{allocator, count};
  BodyArrays<gpu::Bodies> b{allocator, count};
  Interval* windows = allocator.take<Interval>(count);
  double* separations = allocator.take<double>(count);
  double* slops = allocator.take<double>(count);
  double* tolerances = allocator.take<double>(count);
  std::size_t input_bytes = allocator.used();
  gpu::Results results{allocator.take<Progress>(count), allocator.take<double>(count)};
  Verdict* verdicts = allocator.take<Verdict>(count);
  Stage* stages = allocator.take<Stage>(count);
};

}  // namespace

BatchStats solve_on_device(Batcher& batcher, std::span<const Query> queries, std::span<Impact> results) {
  RigidBatch<PlaneArrays> batch(queries, results);
  return batcher.solve(batch);
}

}  // namespace osculate::detail::device
