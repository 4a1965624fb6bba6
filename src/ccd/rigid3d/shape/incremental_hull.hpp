#pragma once

// The surface of a solid convex hull, as triangles.

#include <osculate/vec3.hpp>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace osculate::detail::rigid3d {

struct HullTriangle {
  std::array<std::uint32_t, 3> corners;     ///< Anticlockwise as seen from outside.
  std::array<std::uint32_t, 3> neighbours;  ///< Number i is across the side from corner i to the next.
};

/// Triangles that tile the surface of the hull of `points`. Each has an area. Neighbours may be coplanar, and
/// a corner may lie inside a face or an edge of the hull.
///
/// The method is Clarkson and Shor's incremental construction with conflict lists. It adds the points in the
/// order given, and takes an expected time of O(n log n) if that order is random.
///
/// @pre Point 3 sees points 0, 1 and 2 run clockwise, and no coordinate is beyond `OrientedPlane::largest`.
[[nodiscard]] std::vector<HullTriangle> triangulated_hull(std::span<const Vec3> points);

}  // namespace osculate::detail::rigid3d
