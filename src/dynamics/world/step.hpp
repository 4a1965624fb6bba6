#pragma once

#include "dynamics/world/constraints.hpp"

namespace osculate::world::detail {

struct Step {
  double end = 0;           ///< `never` if the island falls asleep.
  double next = 0;          ///< The length of step to try after this one.
  std::vector<Path> paths;  ///< One for each free body.
  std::shared_ptr<IslandCache> island_cache;
  double energy_gain = 0;      ///< As in `WorldBody`.
  std::vector<Vec2> impulses;  ///< One for each of the island's points.
  /// The forces of the rules of each of its joints.
  std::vector<std::array<double, WorldJoint::most_rules>> joint_forces;
};

/// One time step from now. Each of the island's pairs is proved to stay within its allowed depth throughout.
/// @throws Error if no step achieves that.
[[nodiscard]] Step plan_step(const Island& island, const IslandSolver& solver);

}  // namespace osculate::world::detail
