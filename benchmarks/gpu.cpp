// Times the GPU pipeline beside all of the CPU's cores, on the same queries.

#include "linear_workloads.hpp"
#include "program.hpp"
#include "resident.hpp"
#include "space_workloads.hpp"
#include "timing.hpp"
#include "workloads.hpp"

#include <fmt/format.h>

#include <iostream>

namespace osculate::benchmark {
namespace {

/// `ns` is of the CPU, of the device from the host's memory, and of resident queries. False if the device
/// settled too few of the queries, or answered one differently.
bool report_device(std::string_view name, const BatchStats& stats, std::size_t count, std::size_t differ,
                   const std::vector<double>& ns) {
  const double settled = static_cast<double>(stats.device) / static_cast<double>(count);
  fmt::print("| `{}` | {:.3f}% | {} | {:.3g} | {:.3g} ({:.3g}×) | {:.4g} ({:.3g}×) |\n", name, 100 * settled,
             differ, 1e3 / ns[0], 1e3 / ns[1], ns[0] / ns[1], 1e3 / ns[2], ns[0] / ns[2]);
  std::fflush(stdout);
  return settled >= 0.995 && differ == 0;
}

/// `workload` is a regime of either dimension.
template <class Workload>
bool time_rigid(std::string_view name, const Workload& workload, Backend backend, std::size_t count,
                int rounds) {
  // Motions are read anew for every query. A simulator's shapes are fewer, and these fit a device's cache.
  const auto distinct = generate(workload, std::min<std::size_t>(count, 50'000));
  std::remove_const_t<decltype(distinct)> queries(count);
  using Result = decltype(time_of_impact(queries[0]));
  for (std::size_t i = 0; i < count; ++i) queries[i] = distinct[i % distinct.size()];
  Resident resident(backend);
  const auto arrays = resident.upload(queries, distinct.size());
  const auto results = resident.results_for(queries[0].a, count);
  std::vector<Result> on_cpu(count);
  std::vector<Result> copied(count);
  BatchStats stats;

  const std::vector<double> ns =
      time_in_turns({[&] { time_of_impact(queries, on_cpu, {.backend = Backend::simd}); },
                     [&] { stats = time_of_impact(queries, copied, {.backend = backend}); },
                     [&] {
                       resident.pipeline_for(queries[0].a).enqueue(arrays, results, resident.stream());
                       resident.wait();
                     }},
                    count, rounds);

  const std::vector<gpu::Outcome> outcomes = resident.download(results.outcome, count);
  std::size_t differ = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const bool same =
        copied[i].status == on_cpu[i].status && copied[i].t.lo <= on_cpu[i].t.hi &&
        on_cpu[i].t.lo <= copied[i].t.hi &&
        (outcomes[i] == gpu::Outcome::undecided || static_cast<Status>(outcomes[i]) == on_cpu[i].status);
    differ += same ? 0 : 1;
  }
  return report_device(name, stats, count, differ, ns);
}

template <class Primitives>
bool time_on_device(std::string_view name, Backend backend, std::size_t count, int rounds) {
  const std::vector<Primitives> queries = random_primitives<Primitives>(count, 2);
  Resident resident(backend);
  const gpu::LinearQueries arrays = resident.upload_linear<Primitives>(queries);
  const gpu::LinearResults results = resident.linear_results(count);
  std::vector<linear::Impact<Vec3>> on_cpu(count);
  std::vector<linear::Impact<Vec3>> copied(count);
  BatchStats stats;
  const std::vector<double> ns =
      time_in_turns({[&] { linear::time_of_impact(queries, on_cpu); },
                     [&] { stats = linear::time_of_impact(queries, copied, {}, {.backend = backend}); },
                     [&] {
                       resident.pipeline().enqueue_linear(arrays, results, resident.stream());
                       resident.wait();
                     }},
                    count, rounds);
  resident.pipeline().finish_linear(arrays, results, resident.stream());
  const std::vector<gpu::Outcome> outcomes = resident.download(results.outcome, count);
  std::size_t differ = 0;
  for (std::size_t i = 0; i < count; ++i)
    differ += copied[i].t == on_cpu[i].t && static_cast<Status>(outcomes[i]) == on_cpu[i].status ? 0 : 1;
  return report_device(name, stats, count, differ, ns);
}

int time_device(std::span<char*> arguments) {
  const bool on_host = arguments.size() == 2 && std::string_view(arguments[1]) == "--host";
  if (arguments.size() > 1 && !on_host) {
    std::cerr << "usage: osculate_gpu_benchmark [--host]\n";
    return 2;
  }
  const Backend backend = on_host ? Backend::cuda_host : Backend::cuda;
  const std::size_t count = on_host ? 20'000 : 4'000'000;
  const int rounds = on_host ? 1 : 7;
  fmt::print("Millions of queries a second{}.\n\n",
             on_host ? ", with the host executor in the place of a device" : "");
  fmt::print(
      "| regime | settled by the device | differ | CPU | from the host's memory | resident "
      "|\n|---|---|---|---|---|---|\n");
  bool right = true;
  for (const Regime& regime : regimes)
    right = time_rigid(regime.name, regime, backend, count, rounds) && right;
  right = time_rigid(concave_regime.name, concave_regime, backend, count / 10, rounds) && right;
  for (const Traffic kind : {Traffic::slop, Traffic::landing, Traffic::slope, Traffic::overlap})
    right = time_rigid(traffic_names[static_cast<int>(kind)], kind, backend, count / 10, rounds) && right;
  for (const SpaceRegime& regime : space_regimes)
    right = time_rigid("3D " + std::string(regime.name), regime, backend, count / 10, rounds) && right;
  for (const ContactRegime& regime : contact_regimes)
    right = time_rigid("3D " + std::string(regime.name), regime, backend, count / 20, rounds) && right;
  right = time_on_device<linear::VertexFace>("vertex-face", backend, count, rounds) && right;
  return time_on_device<linear::EdgeEdge>("edge-edge", backend, count, rounds) && right ? 0 : 1;
}

}  // namespace
}  // namespace osculate::benchmark

int main(int argc, char** argv) {
  return osculate::benchmark::run_program(osculate::benchmark::time_device, argc, argv);
}
