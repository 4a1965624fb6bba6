#include "ccd/rigid3d/shape/hull.hpp"

#include "ccd/rigid3d/shape/incremental_hull.hpp"
#include "ccd/rigid3d/shape/predicates.hpp"

#include <limits>
#include <numeric>
#include <random>
#include <tuple>

namespace osculate::detail::rigid3d {
namespace {

using Index = std::uint32_t;
using Ring = std::vector<Index>;

/// The points times a power of two that brings the largest coordinate near `OrientedPlane::largest`, so that
/// the tests in doubles seldom underflow. It never shrinks them, so it is exact.
std::vector<Vec3> enlarged(std::span<const Vec3> points) {
  double size = std::numeric_limits<double>::denorm_min();
  for (const Vec3 p : points) size = std::max({size, std::abs(p.x), std::abs(p.y), std::abs(p.z)});
  const int shift = std::max(0, std::ilogb(OrientedPlane::largest) - 2 - std::ilogb(size));
  std::vector<Vec3> result;
  result.reserve(points.size());
  for (const Vec3 p : points)
    result.push_back({std::ldexp(p.x, shift), std::ldexp(p.y, shift), std::ldexp(p.z, shift)});
  return result;
}

/// The number of the first copy of each point, with the points in lexicographic order.
std::vector<Index> distinct_in_order(std::span<const Vec3> points) {
  std::vector<Index> order(points.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](Index i) { return std::tuple(points[i].x, points[i].y, points[i].z, i); });
  const auto is_copy = [&](Index i, Index j) { return points[i] == points[j]; };
  order.erase(std::unique(order.begin(), order.end(), is_copy), order.end());
  return order;
}

/// The outline of coplanar points, by Andrew's monotone chain. Within any plane, the lexicographic `order` is
/// that of a sweep line.
Ring flat_outline(std::span<const Vec3> points, std::span<const Index> order, const ExactVector& normal) {
  // Turns are judged as seen from a point off the plane. Moving along the normal's largest coordinate gives
  // one.
  const Vec3 n = direction_of(normal);
  const auto axis = std::max({&Vec3::x, &Vec3::y, &Vec3::z},
                             [&](auto i, auto j) { return std::abs(n.*i) < std::abs(n.*j); });
  Vec3 viewpoint = points[order[0]];
  viewpoint.*axis = OrientedPlane::largest;

  Ring ring;
  const auto add_chain = [&](auto&& chain) {
    const std::size_t start = ring.size();
    for (const Index next : chain) {
      while (ring.size() >= start + 2 &&
             OrientedPlane(points[ring[ring.size() - 2]], points[ring.back()], points[next])
                     .side_of(viewpoint) <= 0)
        ring.pop_back();
      ring.push_back(next);
    }
    ring.pop_back();
  };
  add_chain(order);
  add_chain(std::vector(order.rbegin(), order.rend()));
  return ring;
}

/// The outline of each set of coplanar triangles, with every point that lies along it.
std::vector<Ring> merge_coplanar(std::span<const Vec3> points, std::span<const HullTriangle> triangles) {
  constexpr Index none = std::numeric_limits<Index>::max();
  std::vector<Ring> rings;
  std::vector<Index> face_of(triangles.size(), none);
  std::vector<Index> successor(points.size());
  std::vector<Index> pending;
  for (Index seed = 0; seed < triangles.size(); ++seed) {
    if (face_of[seed] != none) continue;
    const auto [a, b, c] = triangles[seed].corners;
    OrientedPlane plane(points[a], points[b], points[c]);
    face_of[seed] = seed;
    Index start = 0;
    for (pending = {seed}; !pending.empty();) {
      const HullTriangle& triangle = triangles[pending.back()];
      pending.pop_back();
      for (int side = 0; side < 3; ++side) {
        const Index from = triangle.corners[side];
        const Index to = triangle.corners[(side + 1) % 3];
        const Index across = triangle.neighbours[side];
        const auto& far = triangles[across].corners;
        if (face_of[across] == none && plane.side_of(points[far[0] + far[1] + far[2] - from - to]) == 0) {
          face_of[across] = seed;
          pending.push_back(across);
        } else if (face_of[across] != seed) {
          successor[from] = to;
          start = from;
        }
      }
    }
    Ring& ring = rings.emplace_back(1, start);
    while (successor[ring.back()] != start) ring.push_back(successor[ring.back()]);
  }
  return rings;
}

/// The faces of a solid. @pre The first four points of `order` are not coplanar.
std::vector<Ring> solid_faces(std::span<const Vec3> points, std::vector<Index> order) {
  if (OrientedPlane(points[order[0]], points[order[1]], points[order[2]]).side_of(points[order[3]]) > 0)
    std::swap(order[0], order[1]);
  std::vector<Vec3> ordered;
  ordered.reserve(order.size());
  for (const Index i : order) ordered.push_back(points[i]);
  std::vector<Ring> faces = merge_coplanar(ordered, triangulated_hull(ordered));

  // A point inside an edge is on two outlines, and a corner is on at least three.
  std::vector<Index> outlines(order.size());
  for (const Ring& face : faces) {
    for (const Index i : face) ++outlines[i];
  }
  for (Ring& face : faces) {
    std::erase_if(face, [&](Index i) { return outlines[i] < 3; });
    for (Index& i : face) i = order[i];
  }
  return faces;
}

ConvexHull hull_with_faces(int dimension, std::vector<Ring> faces) {
  std::vector<Index> corners;
  for (Ring& face : faces) {
    std::rotate(face.begin(), std::ranges::min_element(face), face.end());
    corners.insert(corners.end(), face.begin(), face.end());
  }
  std::ranges::sort(faces);
  std::ranges::sort(corners);
  corners.erase(std::unique(corners.begin(), corners.end()), corners.end());
  return {dimension, std::move(corners), std::move(faces)};
}

}  // namespace

ConvexHull convex_hull(std::span<const Vec3> points) {
  if (points.size() == 1) return {0, {0}, {}};
  const std::vector<Vec3> large = enlarged(points);
  const std::vector<Index> sorted = distinct_in_order(large);
  if (sorted.size() == 1) return {0, sorted, {}};

  // The seed is fixed, so that the same points always cost the same.
  std::vector<Index> order = sorted;
  std::shuffle(order.begin(), order.end(), std::minstd_rand());
  const auto bring_to = [&](std::ptrdiff_t place, auto&& is_wanted) {
    const auto found = std::find_if(order.begin() + place, order.end(), is_wanted);
    if (found != order.end()) std::iter_swap(order.begin() + place, found);
    return found != order.end();
  };
  const Vec3 a = large[order[0]];
  const Vec3 b = large[order[1]];
  if (!bring_to(2, [&](Index i) { return !exact_normal(a, b, large[i]).is_zero(); }))
    return {1, {std::min(sorted.front(), sorted.back()), std::max(sorted.front(), sorted.back())}, {}};

  const Vec3 c = large[order[2]];
  OrientedPlane plane(a, b, c);
  if (bring_to(3, [&](Index i) { return plane.side_of(large[i]) != 0; }))
    return hull_with_faces(3, solid_faces(large, std::move(order)));
  const Ring ring = flat_outline(large, sorted, exact_normal(a, b, c));
  return hull_with_faces(2, {ring, Ring(ring.rbegin(), ring.rend())});
}

}  // namespace osculate::detail::rigid3d
