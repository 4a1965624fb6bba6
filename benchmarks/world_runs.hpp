#pragma once

// Times a scene in osculate or in Box2D, and judges both by the same code.

#include "scenes.hpp"

namespace osculate::benchmark::worlds {

struct JudgedRun {
  /// With building the world, and without judging it. For a run of less than 2 s, the best of three.
  double seconds = 0;
  double deepest = 0;
  double drift = 0;                ///< Of the energy, as a part of the first.
  double moved = 0;                ///< The furthest that a body ends from its start.
  world::Statistics statistics{};  ///< Only osculate has them.
};

/// The judge looks at the start, and at `looks` even times after it. @throws Error if the world stops.
[[nodiscard]] JudgedRun run_in_osculate(const TimedScene& timed, int looks);
[[nodiscard]] JudgedRun run_in_box2d(const TimedScene& timed, int looks);

}  // namespace osculate::benchmark::worlds
