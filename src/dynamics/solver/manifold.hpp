#pragma once

// Restitution for the contacts of one pair of bodies. It is plain data and one function, for the CPU and for
// a thread of a device alike.

#include "numeric/simd/lanes.hpp"

#include <cstdint>

namespace osculate::solver::detail {

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array's members are host functions

/// A body's velocity, and then its angular velocity; or what is laid out as those are.
struct Six {
  double at[6];
};

/// One contact. Each array has an entry for each body of the pair.
struct Bounce {
  Six measure[2];   ///< Gives the normal velocity.
  Six response[2];  ///< The velocities that a unit impulse adds.
  double mass;      ///< The impulse for a unit of normal velocity.
  double target;
  double impulse;  ///< So far.
};

struct Manifold {
  static constexpr std::uint32_t most_contacts = 8;
  static constexpr int sweeps = 8;

  std::uint32_t body[2];
  bool moves[2];
  std::uint32_t first;  ///< Of its contacts.
  std::uint32_t count;
};

/// Manifolds that share no body which moves may be solved at the same time.
OSCULATE_PORTABLE void solve_manifold(const Manifold& manifold, Bounce* bounces, Six* velocities) {
  Six v[2] = {velocities[manifold.body[0]], velocities[manifold.body[1]]};
  for (int sweep = 0; sweep < Manifold::sweeps; ++sweep) {
    for (std::uint32_t i = manifold.first; i < manifold.first + manifold.count; ++i) {
      Bounce& bounce = bounces[i];
      double speed = 0;
      for (int k = 0; k < 12; ++k) speed += bounce.measure[k / 6].at[k % 6] * v[k / 6].at[k % 6];
      const double total =
          osculate::detail::scalar::maximum(bounce.impulse + bounce.mass * (bounce.target - speed), 0);
      const double change = total - bounce.impulse;
      if (change == 0) continue;
      bounce.impulse = total;
      for (int k = 0; k < 12; ++k) v[k / 6].at[k % 6] += change * bounce.response[k / 6].at[k % 6];
    }
  }
  if (manifold.moves[0]) velocities[manifold.body[0]] = v[0];
  if (manifold.moves[1]) velocities[manifold.body[1]] = v[1];
}

// NOLINTEND(modernize-avoid-c-arrays)

}  // namespace osculate::solver::detail
