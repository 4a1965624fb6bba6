#pragma once

#include "dynamics/world/group.hpp"

namespace osculate::world::detail {

/// Changes the group's velocities until no contact closes and its joints hold. Returns the impulse at each
/// point.
/// @throws Error if no velocities do that.
[[nodiscard]] std::vector<Vec2> resolve_impacts(Group& group);

/// Whether exact events cannot go on from here: the group has joints, or a contact that would close again
/// before it had properly opened.
[[nodiscard]] bool is_lasting(const Group& group);

}  // namespace osculate::world::detail
