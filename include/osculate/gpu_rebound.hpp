#pragma once

// The restitution pass of impulses.hpp, on a CUDA device. Link `osculate::cuda`.

#include <osculate/gpu.hpp>
#include <osculate/impulses.hpp>

namespace osculate::gpu {

/// Runs `solver::rebound` with one thread of a device for each pair of bodies, and gives the same bits. The
/// arguments are in the host's memory, and the call waits for the result.
///
/// @throws Error as `solver::rebound` does, or if a CUDA call fails.
void rebound(std::span<solver::RigidBody> bodies, std::span<const solver::RigidBody> before,
             std::span<const solver::ContactPoint> contacts, const solver::ReboundOptions& options = {},
             Pipeline::Executor executor = Pipeline::Executor::cuda);

}  // namespace osculate::gpu
