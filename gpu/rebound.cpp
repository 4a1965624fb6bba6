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
  const auto upload = [&]<class Value>(const std::vector<Value>& values) {
    const Block& block = blocks.emplace_back(*device, Memory::device, values.size() * sizeof(Value));
    device->copy(block.data(), values.data(), block.size(), stream.get());
    return reinterpret_cast<Value*>(block.data());
  };
  const solver::detail::Manifold* const manifolds = upload(plan.manifolds);
  Rebound::Job job{.bounces = upload(plan.bounces), .velocities = upload(plan.velocities)};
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
