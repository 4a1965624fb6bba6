#pragma once

// The nearest points of two bodies at one time, in the plane or in space. They are computed in doubles, and
// only `most_distance` is proved.

#include "numeric/rounding.hpp"

#include <array>

namespace osculate::detail {

template <class Vector>
struct ProximitySample {
  double t = 0;
  double distance = infinity;       ///< It is at most 0 for bodies that meet, but is not their depth.
  double most_distance = infinity;  ///< An upper bound on the distance.
  double rate = 0;                  ///< The derivative of the distance in time.
  double noise = 0;                 ///< About the rounding error of the distance.
  std::array<Vector, 2> points{};   ///< In the world.
};

/// Turns the nearest points of two cores into those of the parts that the radii make of them. `apart` is the
/// distance of the cores, and `normal` points from the first to the second. Parts that meet get a shared
/// point, in the middle of their overlap along that line.
template <class Vector>
std::array<Vector, 2> on_rounded_parts(const std::array<Vector, 2>& cores, Vector normal, double apart,
                                       std::array<double, 2> radii) {
  if (apart > radii[0] + radii[1]) return {cores[0] + radii[0] * normal, cores[1] - radii[1] * normal};
  const Vector shared =
      cores[0] + middle({std::max(0.0, apart - radii[1]), std::min(apart, radii[0])}) * normal;
  return {shared, shared};
}

}  // namespace osculate::detail
