#include "dynamics/solver/rebound.hpp"

#include "core/environment.hpp"
#include "gpu/executors/executors.hpp"
#include "gpu/rebound/kernel.hpp"
#include "gpu/runtime/memory.hpp"

#include <osculate/gpu_rebound.hpp>

namespace osculate::gpu {

void rebound(std::span<solver::RigidBody> bodies, std::span<const solver::RigidBody> before,
             std::span<const solver::ContactPoint> contacts, const solver::ReboundOptions& options,
             Pipeline::Executor executor) {
  using namespace detail::device;
  const detail::DefaultEnvironment environment;
  solver::detail::ReboundPlan plan(bodies, before, contacts, options);
  if (plan.manifolds.empty()) return;

  const std::unique_ptr<Executor> device = open(executor);
  std::vector<Block> blocks;
  const OwnStream stream(*device);
  const auto copy_of = [&](const auto& values) {
    return upload(*device, std::span(values), blocks, stream.get());
  };
  const solver::detail::Manifold* const manifolds = copy_of(plan.manifolds);
  Rebound::Job job{.bounces = copy_of(plan.bounces), .velocities = copy_of(plan.velocities)};
  for (int pass = 0; pass < options.outer_iterations; ++pass) {
    std::uint32_t first = 0;
    for (const std::uint32_t end : plan.colour_ends) {
      job.manifolds = manifolds + first;
      launch<Rebound>(*device, {end - first}, job, stream.get());
      first = end;
    }
  }
  device->copy(plan.velocities.data(), job.velocities, blocks.back().size(), stream.get());
  device->wait(stream.get());
  plan.write_to(bodies);
}

}  // namespace osculate::gpu
