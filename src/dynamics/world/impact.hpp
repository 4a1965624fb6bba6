#pragma once

#include "dynamics/world/island.hpp"

namespace osculate::world::detail {

/// Changes the island's velocities until no contact closes and its joints hold. Returns the impulse at each
/// point.
/// @throws Error if no velocities achieve that.
[[nodiscard]] std::vector<Vec2> resolve_impacts(Island& island);

/// Whether the island must take time steps, because it cannot go from one impact to the next. That is so if
/// it has joints, or a contact that is too deep or would close again before it had properly opened.
[[nodiscard]] bool is_lasting(const Island& island);

}  // namespace osculate::world::detail
