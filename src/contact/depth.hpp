#pragma once

#include "contact/scene.hpp"

namespace osculate::detail {

/// The penetration of the deepest pair of convex pieces.
struct Depth {
  Dyadic value;  ///< Exact where no step has to round.
  Vec2 normal;   ///< The way out for body 1, in the world.
};

/// At local time `u`, to within 2^-150 of the lesser of `scale` and the scene's size.
/// @pre The bodies are not apart, and `scale` is positive.
[[nodiscard]] Depth depth_at(Scene& scene, const Dyadic& u, double scale);

}  // namespace osculate::detail
