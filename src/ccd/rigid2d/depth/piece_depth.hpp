#pragma once

#include "ccd/rigid2d/gap/body_pair.hpp"

namespace osculate::detail {

/// The penetration of the deepest pair of convex pieces. For that of whole bodies, see
/// `find_minimum_translation`.
struct Depth {
  Ball value;   ///< Of radius 0 where no step had to round.
  Vec2 normal;  ///< The way out for body 1, in the world.
};

/// At local time `u`, to about `bits` bits of the scene's size. @pre The bodies are not apart.
[[nodiscard]] Depth depth_at(BodyPair& bodies, const Dyadic& u, int bits);

}  // namespace osculate::detail
