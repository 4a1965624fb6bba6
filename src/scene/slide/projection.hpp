#pragma once

// The point of an intersection of half-spaces that is nearest to a given point. For a velocity, that is the
// velocity with which a body slides along all the planes that it touches. For a position, it is the shortest
// push.

#include <osculate/vec3.hpp>

#include <boost/container/small_vector.hpp>

#include <optional>

namespace osculate::detail::scene {

/// The points x with `dot(normal, x) >= least`. The normal has unit length.
struct Constraint {
  Vec3 normal;
  double least = 0;
};

using Constraints = boost::container::small_vector<Constraint, 8>;

/// Each constraint holds to within `tolerance` and rounding. There is no result if they contradict each
/// other, or if they meet at so small an angle that the point would be thrown `leverage` times as far as any
/// one of them asks.
[[nodiscard]] std::optional<Vec3> project(Vec3 start, const Constraints& constraints, double tolerance,
                                          double leverage);

}  // namespace osculate::detail::scene
