// A ball bounces infinitely often, and is at rest after a second and a half.

#include <osculate/world.hpp>

#include <cmath>
#include <iostream>

int main() {
  using namespace osculate;
  using namespace osculate::world;
  const SceneBody ground{.shape = Shape::half_plane({1, 0}, {0, 0}), .fixed = true};
  const SceneBody ball{.shape = Shape::circle({}, 0.25), .state = {.position = {0, 1.5}}, .restitution = 0.5};

  World world({.gravity = {0, -10}, .bodies = {ground, ball}});
  world.advance_to(
      2, [](const ContactEvent& event) { std::cout << event.time << ' ' << name(event.transition) << '\n'; });
  return world.is_asleep(1) && std::abs(world.state(1).position.y - 0.25) < 1e-6 ? 0 : 1;
}
