#pragma once

// The exact convex hull of points in space, in any dimension from 0 to 3.

#include <osculate/vec3.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace osculate::detail::rigid3d {

/// A hull, by the numbers of its points. Of equal points, the first stands for all. Nothing here depends on
/// how the hull was found.
struct ConvexHull {
  int dimension = 0;
  std::vector<std::uint32_t> corners;  ///< In rising order. None lies inside an edge or a face.
  /// The corners of each face, from the lowest number on, anticlockwise as seen from outside. The faces are
  /// in lexicographic order. A flat polygon has one for each side.
  std::vector<std::vector<std::uint32_t>> faces;
};

/// Takes an expected time of O(n log n).
///
/// @pre There is a point, and no coordinate is beyond `limits::magnitude`.
[[nodiscard]] ConvexHull convex_hull(std::span<const Vec3> points);

}  // namespace osculate::detail::rigid3d
