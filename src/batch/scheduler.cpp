#include "batch/scheduler.hpp"

#include "ccd/search/stats.hpp"
#include "core/environment.hpp"
#include "core/threads.hpp"
#include "gpu/batcher_pool.hpp"

namespace osculate::detail {
namespace {

/// Below this many queries, `Backend::automatic` does not wake a device.
constexpr std::size_t least_for_a_device = std::size_t{1} << 20U;

bool takes_a_device(const Workload::Traits& traits, const BatchOptions& options) {
  if (options.method != Method::automatic || !traits.has_kernels) return false;
  if (options.backend == Backend::automatic)
    return traits.may_wake_a_device && traits.size >= least_for_a_device;
  return names_a_device(options.backend);
}

/// Empty if the CPU must take over.
std::optional<BatchStats> try_on_device(const Workload& workload, const BatchOptions& options) {
  const bool is_optional = options.backend == Backend::automatic;
  try {
    return device::with_batcher(is_optional ? Backend::cuda : options.backend, options.device_memory,
                                [&](device::Batcher& batcher) { return workload.answer_on_device(batcher); });
  } catch (const Error&) {
    // After a deadline or a cancellation, the CPU gives each query its refusal.
    if (!is_optional && reason_to_stop().empty()) throw;
  }
  return std::nullopt;
}

}  // namespace

BatchStats schedule(const Workload& workload, const BatchOptions& options) {
  const Workload::Traits& traits = workload.traits();
  const auto answer_range = [&](std::size_t begin, std::size_t end) {
    const DefaultEnvironment environment;
    return workload.answer_on_cpu(begin, end, options);
  };
  const bool on_device = takes_a_device(traits, options);
  if (!on_device && (options.threads == 1 || traits.size <= 1)) return answer_range(0, traits.size);

  return with_threads(options.threads, [&] {
    if (const std::optional<BatchStats> stats = on_device ? try_on_device(workload, options) : std::nullopt)
      return *stats;
    if (cores() == 1) return answer_range(0, traits.size);
    // A small batch is split finely, since any one query may cost a thousand times the others.
    const std::size_t grain =
        std::clamp<std::size_t>(traits.size / (std::size_t{8} * cores()), 1, traits.longest_range);
    return reduce_ranges(traits.size, grain, answer_range, sum);
  });
}

}  // namespace osculate::detail
