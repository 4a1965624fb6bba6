#pragma once

#include "../../support.hpp"

#include <osculate/world.hpp>

namespace osculate::world::test {

using osculate::test::contains;
using osculate::test::near;
using osculate::test::pi;

inline SceneBody floor_of(Shape shape = Shape::half_plane({1, 0}, {-1, 0}), double friction = 0) {
  return {.shape = std::move(shape), .fixed = true, .friction = friction};
}

inline std::vector<ContactEvent> run(World& world, double until) {
  std::vector<ContactEvent> events;
  world.advance_to(until, [&](const ContactEvent& event) { events.push_back(event); });
  return events;
}

/// Why the scene is refused, or cannot reach that time.
inline std::string failure_of(const Scene& scene, double until = 0) {
  try {
    World(scene).advance_to(until);
  } catch (const Error& error) {
    return error.what();
  }
  return {};
}

}  // namespace osculate::world::test
