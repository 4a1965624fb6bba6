// On a small lattice, plain doubles are exact, so brute force can judge the hull in space.

#include "ccd/rigid3d/shape/polytope.hpp"
#include "generators.hpp"

#include <set>

namespace osculate::test::hull_test {
namespace {

using detail::rigid3d::Polytope;
using Numbers = std::set<std::uint32_t>;

/// Whole combinations of up to three vectors, so that every dimension and every slope occurs.
std::vector<Vec3> draw_lattice_points() {
  const auto draw = [] { return static_cast<double>(draw_int(-2, 2)); };
  std::vector<Vec3> basis(static_cast<std::size_t>(std::min(3, draw_int(1, 6))));
  for (Vec3& vector : basis) vector = {draw(), draw(), draw()};
  const int side = draw_int(1, 3);
  std::vector<Vec3> points(static_cast<std::size_t>(draw_int(1, 16)));
  for (Vec3& point : points) {
    for (const Vec3 vector : basis) point = point + draw_int(0, side) * vector;
  }
  return points;
}

/// The first copies of the points, and for each plane that supports them, the ones that lie in it.
struct Supports {
  Numbers distinct;
  std::set<Numbers> planes;
};

Supports supports_of(const std::vector<Vec3>& points) {
  Supports supports;
  for (const Vec3 p : points)
    supports.distinct.insert(static_cast<std::uint32_t>(std::ranges::find(points, p) - points.begin()));
  const auto try_plane = [&](Vec3 origin, Vec3 normal) {
    Numbers within;
    std::set<bool> sides;
    for (const std::uint32_t i : supports.distinct) {
      const double height = dot(normal, points[i] - origin);
      if (height == 0) within.insert(i);
      if (height != 0) sides.insert(height > 0);
    }
    if (normal != Vec3{} && sides.size() < 2) supports.planes.insert(within);
  };
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      for (std::size_t k = 0; k < j; ++k)
        try_plane(points[i], cross(points[j] - points[i], points[k] - points[i]));
    }
  }
  return supports;
}

/// The corners of the hull. Apexes first turn a point, a segment or a polygon into a solid with the same
/// corners besides them. A corner of a solid is a point that lies in three supporting planes.
Numbers corners_of(std::vector<Vec3> points, int dimension) {
  const std::size_t count = points.size();
  // These slopes are too steep for any line or plane of the lattice.
  const std::array<Vec3, 3> apexes{{{1, 0, 0}, {20, -1, 0}, {1, 20, 400}}};
  for (int i = dimension; i < 3; ++i) points.push_back(points[0] + apexes[i]);
  const Supports supports = supports_of(points);
  Numbers corners;
  for (std::uint32_t i = 0; i < count; ++i) {
    if (std::ranges::count_if(supports.planes, [&](const Numbers& plane) { return plane.contains(i); }) >= 3)
      corners.insert(i);
  }
  return corners;
}

void check_faces(const Polytope& hull, const std::vector<Vec3>& points) {
  for (std::uint32_t face = 0; face < hull.faces.size(); ++face) {
    const auto ring = hull.corners_of(face);
    const auto at = [&](std::size_t i) { return hull.vertices[ring[i % ring.size()]]; };
    const Vec3 normal = cross(at(1) - at(0), at(2) - at(0));
    RC_ASSERT(ring[0] == std::ranges::min(ring));
    RC_ASSERT(dot(normal, hull.faces[face].normal) > 0);
    RC_ASSERT(std::ranges::all_of(points, [&](Vec3 p) { return dot(normal, p - at(0)) <= 0; }));
    RC_ASSERT(std::ranges::count_if(hull.vertices, [&](Vec3 p) { return dot(normal, p - at(0)) == 0; }) ==
              std::ssize(ring));
    for (std::size_t i = 0; i < ring.size(); ++i)
      RC_ASSERT(dot(normal, cross(at(i + 1) - at(i), at(i + 2) - at(i))) > 0);
  }
}

void check_edges(const Polytope& hull) {
  RC_ASSERT(hull.links.size() == 2 * hull.edges.size());
  for (std::uint32_t vertex = 0; vertex < hull.vertices.size(); ++vertex) {
    for (const auto [neighbour, edge] : hull.links_of(vertex))
      RC_ASSERT(
          (hull.edges[edge].ends == std::array{std::min(vertex, neighbour), std::max(vertex, neighbour)}));
  }
  if (hull.dimension < 2) return;
  RC_ASSERT(hull.vertices.size() + hull.faces.size() == hull.edges.size() + 2);
  for (const Polytope::Edge& edge : hull.edges) {
    RC_ASSERT(edge.faces[0] != edge.faces[1]);
    for (const int side : {0, 1}) {
      const auto ring = hull.corners_of(edge.faces[side]);
      const Numbers wanted{edge.ends[0], edge.ends[1], edge.wings[side]};
      RC_ASSERT(std::ranges::count_if(ring, [&](std::uint32_t i) { return wanted.contains(i); }) == 3);
    }
  }
}

TEST(HullsInSpace, AgreeWithBruteForceAtEveryScale) {
  EXPECT_TRUE(rc::check([] {
    const std::vector<Vec3> points = draw_lattice_points();
    const Polytope hull({points}, 0);
    const auto [distinct, planes] = supports_of(points);
    const int dimension = distinct.size() == 1 ? 0 : planes.empty() ? 1 : planes.size() == 1 ? 2 : 3;
    RC_ASSERT(hull.dimension == dimension);
    RC_ASSERT(hull.faces.size() == (dimension == 2 ? 2 : planes.size()));
    RC_ASSERT(std::ranges::equal(hull.input_numbers, corners_of(points, dimension)));
    check_faces(hull, points);
    check_edges(hull);

    // Stretching the axes by powers of two, and moving far along them, changes no incidence.
    const auto draw_scale = [] { return std::ldexp(1.0, draw_int(-1074, 275)); };
    const Vec3 scale{draw_scale(), draw_scale(), draw_scale()};
    std::vector<Vec3> stretched = points;
    for (Vec3& p : stretched) p = {(p.x + 0x1p52) * scale.x, p.y * scale.y, p.z * scale.z};
    const Polytope other({stretched}, 0);
    RC_ASSERT(other.input_numbers == hull.input_numbers);
    RC_ASSERT(other.face_corners == hull.face_corners);
  }));
}

}  // namespace
}  // namespace osculate::test::hull_test
