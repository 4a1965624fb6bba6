#pragma once

#include "dynamics/solver/manifold.hpp"

#include <osculate/impulses.hpp>

namespace osculate::solver::detail {

/// The work of `rebound`, for either kind of processor. It is empty if nothing bounces.
struct ReboundPlan {
  /// @throws Error for invalid input.
  ReboundPlan(std::span<const RigidBody> bodies, std::span<const RigidBody> before,
              std::span<const ContactPoint> contacts, const ReboundOptions& options);

  void write_to(std::span<RigidBody> bodies) const;

  std::vector<std::uint32_t> touched;  ///< The bodies that have contacts. Manifolds number them by this list.
  std::vector<Six> velocities;
  std::vector<Bounce> bounces;
  /// By colours. The manifolds of one colour share no body that moves.
  std::vector<Manifold> manifolds;
  std::vector<std::uint32_t> colour_ends;

 private:
  void colour();
};

}  // namespace osculate::solver::detail
