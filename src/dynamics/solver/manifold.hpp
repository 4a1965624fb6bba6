#pragma once

// Restitution for a contact manifold, which is the set of contacts of one pair of bodies. It is plain data
// and one function, so that the CPU and a GPU thread run the same code.

#include "numeric/simd/lanes.hpp"

#include <cstdint>

namespace osculate::solver::detail {

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array's members are host functions

/// Three linear components and then three angular ones, as in a body's velocity.
struct SpatialVector {
  double at[6];
};

/// The normal constraint of one contact. Each array has an entry for each body of the pair.
struct Bounce {
  SpatialVector jacobian[2];  ///< Its dot product with the velocities is the separating speed.
  SpatialVector response[2];  ///< The velocities that a unit impulse adds.
  double effective_mass;      ///< The impulse that changes the separating speed by 1.
  double target_speed;
  double impulse;  ///< Accumulated over the sweeps.
};

struct Manifold {
  static constexpr std::uint32_t most_contacts = 8;
  static constexpr int sweeps = 8;

  std::uint32_t body[2];
  bool moves[2];
  std::uint32_t first;  ///< The index of its first contact.
  std::uint32_t count;
};

OSCULATE_PORTABLE double separating_speed(const Bounce& bounce, const SpatialVector* velocities) {
  double speed = 0;
  for (int k = 0; k < 12; ++k) speed += bounce.jacobian[k / 6].at[k % 6] * velocities[k / 6].at[k % 6];
  return speed;
}

/// Sweeps that have not converged can overshoot, and add energy. This scales the impulses down to where the
/// speeds meet their targets on average, weighted by the impulses. That minimises the problem's objective
/// over all such scalings, so the bodies get no more energy than from the exact solution.
OSCULATE_PORTABLE void undo_overshoot(Bounce* bounces, std::uint32_t count, SpatialVector* v) {
  SpatialVector added[2] = {};
  for (std::uint32_t i = 0; i < count; ++i) {
    for (int k = 0; k < 12; ++k)
      added[k / 6].at[k % 6] += bounces[i].impulse * bounces[i].response[k / 6].at[k % 6];
  }
  double gained = 0;
  double excess = 0;
  for (std::uint32_t i = 0; i < count; ++i) {
    gained += bounces[i].impulse * separating_speed(bounces[i], added);
    excess += bounces[i].impulse * (separating_speed(bounces[i], v) - bounces[i].target_speed);
  }
  if (!(excess > 0 && excess < gained)) return;
  const double share = excess / gained;
  for (std::uint32_t i = 0; i < count; ++i) bounces[i].impulse -= share * bounces[i].impulse;
  for (int k = 0; k < 12; ++k) v[k / 6].at[k % 6] -= share * added[k / 6].at[k % 6];
}

/// Projected Gauss-Seidel on the accumulated impulses of one manifold. Manifolds that share no moving body
/// may be solved at the same time.
OSCULATE_PORTABLE void solve_manifold(const Manifold& manifold, Bounce* bounces, SpatialVector* velocities) {
  SpatialVector v[2] = {velocities[manifold.body[0]], velocities[manifold.body[1]]};
  for (int sweep = 0; sweep < Manifold::sweeps; ++sweep) {
    for (std::uint32_t i = manifold.first; i < manifold.first + manifold.count; ++i) {
      Bounce& bounce = bounces[i];
      const double speed = separating_speed(bounce, v);
      const double total = osculate::detail::scalar::maximum(
          bounce.impulse + bounce.effective_mass * (bounce.target_speed - speed), 0);
      const double change = total - bounce.impulse;
      if (change == 0) continue;
      bounce.impulse = total;
      for (int k = 0; k < 12; ++k) v[k / 6].at[k % 6] += change * bounce.response[k / 6].at[k % 6];
    }
  }
  undo_overshoot(bounces + manifold.first, manifold.count, v);
  if (manifold.moves[0]) velocities[manifold.body[0]] = v[0];
  if (manifold.moves[1]) velocities[manifold.body[1]] = v[1];
}

// NOLINTEND(modernize-avoid-c-arrays)

}  // namespace osculate::solver::detail
