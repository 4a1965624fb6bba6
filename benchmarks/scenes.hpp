#pragma once

#include <osculate/world.hpp>

namespace osculate::benchmark {

/// Spinning polygons of 3 to 8 vertices, about a unit across, in a square box with no gravity and no
/// friction. They fill about a tenth of it. The first four bodies are its walls.
[[nodiscard]] world::Scene gas(int count, double restitution);

/// Unit boxes that start at rest on the ground, which is body 0, and on each other. The lowest row has `rows`
/// of them.
[[nodiscard]] world::Scene pyramid(int rows, double restitution);

}  // namespace osculate::benchmark
