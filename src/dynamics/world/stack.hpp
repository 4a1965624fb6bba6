#pragma once

#include "dynamics/world/group.hpp"

namespace osculate::world::detail {

/// Sets the reactions to a guess at the forces, as a mason would find them: from the top down, each
/// body hands its own weight and all that it bears to those under it. For a stack that stands so, it is a
/// solution, in linear time. The system is the group's.
void hand_down_loads(const Group& group, solver::System& system);

}  // namespace osculate::world::detail
