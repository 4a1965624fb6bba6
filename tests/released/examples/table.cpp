// The solver without any of osculate's geometry: a table stands on four legs, and then takes a blow.

#include <osculate/impulses.hpp>

#include <cmath>
#include <iostream>

int main() {
  using namespace osculate;
  using namespace osculate::solver;
  const RigidBody ground;
  const RigidBody table{.inverse_mass = 0.1,
                        .inverse_inertia = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 0.5}}},
                        .position = {0, 0, 0.6},
                        .force = {0, 0, -100}};
  System system{.bodies = {ground, table}};
  for (const Vec3 leg : {Vec3{1, 1}, Vec3{-1, 1}, Vec3{-1, -1}, Vec3{1, -1}})
    system.contacts.push_back({.a = 0, .b = 1, .point = leg, .normal = {0, 0, 1}, .friction = 0.5});

  if (solve_forces(system).outcome != Forces::Outcome::found) return 1;
  const double load = system.contacts[0].reaction.z;  // 25, as on each of the others.

  system.bodies[1].velocity = {2, 0, 0};
  if (!apply_impulses(system, {.step = 0.1}).converged()) return 1;
  const double speed = system.bodies[1].velocity.x;  // Friction has taken 0.5 off it.

  std::cout << "a leg bears " << load << "; the table slides on at " << speed << '\n';
  return std::abs(load - 25) < 1e-6 && std::abs(speed - 1.5) < 1e-6 ? 0 : 1;
}
