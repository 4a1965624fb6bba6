#pragma once

#include "dynamics/world/island.hpp"

namespace osculate::world::detail {

/// An island with more free bodies than this is large. A large island solves its inelastic impacts within its
/// steps, instead of stopping at each.
inline constexpr std::size_t large_island_size = 24;

struct Step {
  double end = 0;           ///< `never` if the island falls asleep.
  double next = 0;          ///< The length of step to try after this one.
  std::vector<Path> paths;  ///< One for each free body.
  std::shared_ptr<IslandCache> island_cache;
};

/// One time step from now. Every pair of bodies that has contact points is proved to stay within its allowed
/// depth throughout.
/// @pre The island's impacts are resolved. @throws Error if no step achieves that.
[[nodiscard]] Step plan_step(const Island& island);

}  // namespace osculate::world::detail
