#pragma once

#include "dynamics/solver/manifold.hpp"

#include <osculate/impulses.hpp>

namespace osculate::solver::detail {

/// The input of `rebound`, packed for the CPU or the GPU. It has no manifolds if nothing bounces.
struct ReboundPlan {
  /// @throws Error for invalid input.
  ReboundPlan(std::span<const RigidBody> bodies, std::span<const RigidBody> before,
              std::span<const ContactPoint> contacts, const ReboundOptions& options);

  void write_to(std::span<RigidBody> bodies) const;

  std::vector<std::uint32_t> touched;  ///< The bodies that have contacts. Manifolds number them by this list.
  std::vector<SpatialVector> velocities;
  std::vector<Bounce> bounces;
  /// Sorted by colour. The manifolds of one colour share no moving body.
  std::vector<Manifold> manifolds;
  std::vector<std::uint32_t> colour_ends;

 private:
  void colour();
};

}  // namespace osculate::solver::detail
