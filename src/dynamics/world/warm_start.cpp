#include "dynamics/world/warm_start.hpp"

#include <numeric>

namespace osculate::world::detail {

void warm_start_stack(const Island& island, solver::System& system) {
  const Vec3 down = to_3d(island.state.gravity);
  std::vector<std::vector<std::size_t>> supports(island.free_count);
  for (std::size_t k = 0; k < system.contacts.size(); ++k) {
    const solver::ContactPoint& contact = system.contacts[k];
    const double slope = dot(contact.normal, down);
    const std::uint32_t upper = slope < 0 ? contact.b : contact.a;
    if (upper < island.free_count && slope != 0 && contact.gap <= margin_for(island.max_depth))
      supports[upper].push_back(k);
  }
  std::vector<std::uint32_t> order(island.free_count);
  std::iota(order.begin(), order.end(), 0U);
  std::ranges::sort(order, {},
                    [&](std::uint32_t i) { return std::pair(dot(system.bodies[i].position, down), i); });

  std::vector<solver::RigidBody> loaded = system.bodies;
  for (const std::uint32_t i : order) {
    solver::System alone{2, {{}, loaded[i]}};
    alone.bodies[1].velocity = alone.bodies[1].angular_velocity = {};
    for (const std::size_t k : supports[i]) {
      const solver::ContactPoint& contact = system.contacts[k];
      alone.contacts.push_back({0, 1, contact.point, contact.b == i ? contact.normal : -contact.normal});
    }
    // Try without friction first, since sideways forces would add up on the way down.
    solver::System tried = alone;
    apply_impulses(tried, {.step = 1, .least_norm = false});
    if (island.body(i).speed(Island::twists_of(tried)[1]) > island.max_depth) {
      for (std::size_t k = 0; k < supports[i].size(); ++k)
        alone.contacts[k].friction = system.contacts[supports[i][k]].friction;
      apply_impulses(tried = alone, {1, 0, false, {.tolerance = 1e-13, .max_iterations = 100}});
    }
    for (std::size_t k = 0; k < supports[i].size(); ++k) {
      solver::ContactPoint& contact = system.contacts[supports[i][k]];
      const Vec3 force = tried.contacts[k].reaction;
      contact.reaction = contact.b == i ? force : -force;
      solver::RigidBody& below = loaded[contact.b == i ? contact.a : contact.b];
      below.force = below.force - force;
      below.torque = below.torque - cross(contact.point - below.position, force);
    }
  }
}

}  // namespace osculate::world::detail
