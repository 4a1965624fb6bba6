#pragma once

#include <osculate/mesh.hpp>

namespace osculate::detail {

/// Whether the category of each shares a bit with the mask of the other.
constexpr bool collide(linear::Group a, linear::Group b) {
  return (a.category & b.mask) != 0 && (b.category & a.mask) != 0;
}

constexpr linear::Group united(linear::Group a, linear::Group b) {
  return {a.category | b.category, a.mask | b.mask};
}

}  // namespace osculate::detail
