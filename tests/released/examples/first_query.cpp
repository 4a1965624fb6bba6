// A plank spins twice in one step, and a crate stands in its way. Neither moves, so an engine that sweeps
// only positions sees nothing.

#include <osculate/toi.hpp>

#include <iostream>

int main() {
  using namespace osculate;
  const Body plank{Shape::box(2, 0.1), {.angular_velocity = 12}};
  const Body crate{Shape::box(0.2, 0.2), {.position = {0, 1.5}}};

  const Impact impact = time_of_impact({plank, crate});
  if (impact.status != Status::hit) return 1;
  std::cout << name(impact.transition) << " at t = " << impact.t.lo << ", move to " << impact.t_safe << '\n';
}
