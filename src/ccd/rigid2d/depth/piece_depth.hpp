#pragma once

// The penetration depth of convex pieces, in multiple precision.

#include "ccd/rigid2d/gap/body_pair.hpp"

namespace osculate::detail {

/// The penetration of the deepest pair of convex pieces. For the depth of whole bodies, see
/// `find_minimum_translation`.
struct Depth {
  Ball value;   ///< Its radius is 0 if no step had to round.
  Vec2 normal;  ///< The direction in which body 1 gets out, in the world.
};

/// The depth at the local time `u`, to about `bits` bits of the scene's size.
/// @pre The bodies are not apart.
[[nodiscard]] Depth depth_at(BodyPair& bodies, const Dyadic& u, int bits);

}  // namespace osculate::detail
