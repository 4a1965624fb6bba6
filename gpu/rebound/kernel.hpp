#pragma once

#include "dynamics/solver/manifold.hpp"
#include "gpu/runtime/kernel.hpp"

namespace osculate::detail::device {

/// Restitution, with one contact manifold for each thread. The manifolds of one launch share no moving body.
struct Rebound {
  static constexpr KernelName name{"contacts", "rebound"};
  struct Job {
    const solver::detail::Manifold* manifolds = nullptr;
    solver::detail::Bounce* bounces = nullptr;
    solver::detail::SpatialVector* velocities = nullptr;
  };
};

OSCULATE_PORTABLE void run_item(Rebound /*kernel*/, const Rebound::Job& job, std::uint32_t i) {
  solve_manifold(job.manifolds[i], job.bounces, job.velocities);
}

}  // namespace osculate::detail::device
