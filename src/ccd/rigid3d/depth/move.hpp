#pragma once

#include <osculate/vec3.hpp>

namespace osculate::detail::rigid3d {

/// A move of body 1, as its length and its unit direction in the world.
struct Move {
  double length = 0;
  Vec3 direction;
};

}  // namespace osculate::detail::rigid3d
