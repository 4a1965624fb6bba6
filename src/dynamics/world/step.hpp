#pragma once

#include "dynamics/world/group.hpp"

namespace osculate::world::detail {

/// A group of more bodies than this does not stop for each impact within it that has no restitution.
inline constexpr std::size_t crowd = 24;

struct Step {
  double end = 0;           ///< Never, if the group sleeps.
  double next = 0;          ///< The length to try after it.
  std::vector<Path> paths;  ///< Of the free bodies.
  std::shared_ptr<Island> island;
};

/// One step from now, over which every pair that has points is proved to stay within its bound.
/// @pre Its impacts are resolved. @throws Error if there is none.
[[nodiscard]] Step plan_step(const Group& group);

}  // namespace osculate::world::detail
