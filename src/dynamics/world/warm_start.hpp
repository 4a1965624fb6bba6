#pragma once

#include "dynamics/world/island.hpp"

namespace osculate::world::detail {

/// Sets the reactions to a guess at the contact forces of a stack. From the top down, each body passes its
/// own weight and all that it carries to the bodies under it. If the stack can stand that way, the guess is a
/// solution, and it takes one small solve for each body.
/// @pre `system` was made from `island`.
void warm_start_stack(const Island& island, solver::System& system);

}  // namespace osculate::world::detail
