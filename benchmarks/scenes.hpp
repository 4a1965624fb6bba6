#pragma once

#include <osculate/world.hpp>

#include <cstdint>

namespace osculate::benchmark {

/// Spinning polygons of 3 to 8 vertices, about a unit across, in a square box with no gravity and no
/// friction. They fill about a tenth of it. The first four bodies are its walls.
[[nodiscard]] world::Scene gas(int count, double restitution);

/// Unit boxes that start at rest on the ground, which is body 0, and on each other. The lowest row has `rows`
/// of them.
[[nodiscard]] world::Scene pyramid(int rows, double restitution);

/// A scene, and for how long it runs.
struct TimedScene {
  world::Scene scene;
  double duration = 0;
};

/// Balls, boxes and polygons that fall into a pit from a grid of so many columns. The first three bodies are
/// the pit.
[[nodiscard]] TimedScene heap(std::uint64_t seed, int count = 200, int columns = 10);

/// 20 balls that bounce a little, in a narrow pit.
[[nodiscard]] TimedScene balls(std::uint64_t seed);

/// 30 dominoes, of which the first is tipped.
[[nodiscard]] TimedScene dominoes(std::uint64_t seed);

/// 20 hinged planks that sag between two banks, and a crate that drops on them.
[[nodiscard]] TimedScene bridge(std::uint64_t seed);

/// Ten boxes on hinges with limits, which are thrown down four steps.
[[nodiscard]] TimedScene ragdoll(std::uint64_t seed);

/// A pyramid, and a ball of about its mass that is thrown into its side.
[[nodiscard]] TimedScene wrecked_pyramid(int rows);

}  // namespace osculate::benchmark
