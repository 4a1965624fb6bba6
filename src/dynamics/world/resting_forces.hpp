#pragma once

#include "dynamics/world/constraints.hpp"

namespace osculate::world::detail {

/// The impulses of an island that falls asleep, one for each of the solved `rows`, which left the velocities
/// `twists`. Unless the island is large, redundant rows share their load so that the impulses have the least
/// norm.
[[nodiscard]] std::vector<double> resting_impulses(const Island& island, const Constraints& constraints,
                                                   std::span<const Row> rows, const Twists& twists);

}  // namespace osculate::world::detail
