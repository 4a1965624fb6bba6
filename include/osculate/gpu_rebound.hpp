#pragma once

// Link `osculate::cuda`.

#include <osculate/gpu.hpp>
#include <osculate/impulses.hpp>

namespace osculate::gpu {

/// `solver::rebound` with one thread of a device for each pair of bodies. It gives the same bits. The
/// arguments are in the host's memory, and it waits for the result.
///
/// @throws Error as that does, or if a CUDA call fails.
void rebound(std::span<solver::RigidBody> bodies, std::span<const solver::RigidBody> before,
             std::span<const solver::ContactPoint> contacts, const solver::ReboundOptions& options = {},
             Pipeline::Executor executor = Pipeline::Executor::cuda);

}  // namespace osculate::gpu
