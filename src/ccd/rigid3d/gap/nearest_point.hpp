#pragma once

#include <osculate/vec3.hpp>

#include <array>
#include <functional>

namespace osculate::detail::rigid3d {

struct NearestPoint {
  /// The length of a convex combination of the set's points, so at least the set's distance, but for 16u of
  /// its size.
  double distance;
  /// The unit vector towards the nearest point. If the set holds the origin, it is the last one that was
  /// tried.
  Vec3 direction;
  /// That combination: the numbers of the calls of `lowest` that gave its points, from 0, and their weights.
  std::array<int, 4> calls{};
  std::array<double, 4> weights{};
};

/// The point of a convex set that is nearest to the origin, by the algorithm of Gilbert, Johnson and Keerthi
/// (GJK). `lowest(n)` gives a point of the set that is lowest along n. The set's coordinates should be near 1
/// in size.
[[nodiscard]] NearestPoint nearest_point(const std::function<Vec3(Vec3)>& lowest, Vec3 first_direction);

}  // namespace osculate::detail::rigid3d
