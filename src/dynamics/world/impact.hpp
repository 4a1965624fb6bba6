#pragma once

#include "dynamics/world/constraints.hpp"

namespace osculate::world::detail {

/// Whether a contact that closes at this speed would bounce by enough to count, which is a fraction of the
/// bound in height.
[[nodiscard]] bool bounces(const Island& island, const Island::Pair& pair, double closing);

/// Whether the island leaves its impacts to its next step. A large one does, unless something bounces.
[[nodiscard]] bool defers_impacts(const Island& island);

/// Changes the island's velocities until no contact closes and its joints hold. It adds the impulse at each
/// point to `impulses`. @throws Error if no velocities achieve that.
void resolve_impacts(Island& island, const IslandSolver& solver, std::span<Vec2> impulses);

/// Whether the island must take time steps, because it cannot go from one impact to the next. That is so if
/// it has joints or a torque, or a contact that is too deep or would close again before it had properly
/// opened.
[[nodiscard]] bool is_lasting(const Island& island);

}  // namespace osculate::world::detail
