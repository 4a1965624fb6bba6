// Rigid meshes, held against other descriptions of the same bodies: a hull, a union of cubes, and a finer
// mesh.

#include "ccd/rigid3d/shape/hull.hpp"
#include "generators.hpp"

#include <osculate/space.hpp>

#include <algorithm>
#include <cmath>
#include <set>

namespace osculate::test::rigid_meshes {
namespace {

namespace sp = osculate::space;

bool one_in(int n) { return draw_int(1, n) == 1; }

/// Halves, at which features are parallel and meet exactly all the time.
Vec3 lattice_vector(int most) {
  const auto draw = [most] { return one_in(3) ? 0 : draw_int(-2 * most, 2 * most) / 2.0; };
  return {draw(), draw(), draw()};
}

Vec3 any_vector(double most) { return {draw_real(most), draw_real(most), draw_real(most)}; }

sp::Motion draw_motion(bool on_lattice) {
  if (!on_lattice) {
    const Vec3 start = any_vector(3);
    return {.position = start,
            .velocity = any_vector(1) - 1.5 * start,
            .orientation = {1, draw_real(1), draw_real(1), draw_real(1)},
            .angular_velocity = any_vector(2)};
  }
  const Vec3 start = lattice_vector(3);
  return {.position = start,
          .velocity = one_in(2) ? lattice_vector(2) : -start,
          .acceleration = one_in(4) ? lattice_vector(2) : Vec3{},
          .angular_velocity = {0, 0, one_in(5) ? 1.0 : 0.0}};
}

sp::Part draw_convex(bool on_lattice) {
  sp::Part part{.radius = one_in(4) ? 0.5 : 0};
  for (int i = draw_int(1, 5); i > 0; --i)
    part.vertices.push_back(on_lattice ? lattice_vector(1) : any_vector(1));
  return part;
}

/// Each face is a fan of triangles, in either winding and with vertices of its own.
void add_polygon(sp::Part& mesh, const std::vector<Vec3>& corners) {
  const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
  mesh.vertices.insert(mesh.vertices.end(), corners.begin(), corners.end());
  for (std::uint32_t i = first + 2; i < mesh.vertices.size(); ++i)
    mesh.triangles.push_back(one_in(2) ? sp::Triangle{first, i - 1, i} : sp::Triangle{first, i, i - 1});
}

using Cell = std::array<int, 3>;

std::set<Cell> draw_cells(int most) {
  std::set<Cell> cells;
  for (int i = draw_int(1, most); i > 0; --i)
    cells.insert({draw_int(-1, 0), draw_int(-1, 0), draw_int(-1, 0)});
  return cells;
}

Vec3 corner_of(Cell cell) { return {1.0 * cell[0], 1.0 * cell[1], 1.0 * cell[2]}; }

sp::Shape as_cubes(const std::set<Cell>& cells) {
  std::vector<sp::Part> parts;
  for (const Cell cell : cells) {
    parts.push_back({sp::box_vertices({0.5, 0.5, 0.5})});
    for (Vec3& vertex : parts.back().vertices) vertex = vertex + corner_of(cell) + Vec3{0.5, 0.5, 0.5};
  }
  return sp::Shape(parts);
}

/// Some of these meshes keep the walls between their cells.
sp::Part as_mesh(const std::set<Cell>& cells, bool has_walls) {
  sp::Part mesh;
  for (const Cell cell : cells) {
    for (std::size_t face = 0; face < 6; ++face) {
      const std::size_t axis = face / 2;
      Cell beyond = cell;
      beyond[axis] += face % 2 == 0 ? -1 : 1;
      if (cells.contains(beyond) && !has_walls) continue;
      std::vector<Vec3> corners;
      for (const int k : {0, 1, 3, 2}) {
        Cell corner = std::max(cell, beyond);
        corner[(axis + 1) % 3] += k % 2;
        corner[(axis + 2) % 3] += k / 2;
        corners.push_back(corner_of(corner));
      }
      add_polygon(mesh, corners);
    }
  }
  return mesh;
}

void check_same(const sp::Query& query, const sp::Body& other_a, const sp::Body& other_b) {
  const sp::Impact want = time_of_impact(query, Method::spectral);
  const sp::Impact got = sp::time_of_impact({other_a, other_b, query.settings},
                                            one_in(2) ? Method::spectral : Method::automatic);
  RC_ASSERT(got.message == "");
  RC_ASSERT(name(got.status) == name(want.status));
  if (got.status != Status::hit) return;
  RC_ASSERT(got.t.lo <= want.t.hi && want.t.lo <= got.t.hi);
  RC_ASSERT(name(got.transition) == name(want.transition));
  RC_ASSERT(got.sign == want.sign);
}

Settings draw_settings() { return {.first = one_in(2) ? First::contact : First::penetration}; }

TEST(RigidMeshes, AConvexMeshIsItsHull) {
  EXPECT_TRUE(check_fewer(2, [] {
    const bool on_lattice = one_in(2);
    std::vector<Vec3> points{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, -1, -1}};
    for (int i = draw_int(0, 4); i > 0; --i) points.push_back(on_lattice ? lattice_vector(1) : any_vector(1));
    sp::Part mesh{.radius = one_in(6) ? 0.5 : 0};
    for (const std::vector<std::uint32_t>& face : detail::rigid3d::convex_hull(points).faces) {
      std::vector<Vec3> corners;
      corners.reserve(face.size());
      for (const std::uint32_t corner : face) corners.push_back(points[corner]);
      add_polygon(mesh, corners);
    }
    const sp::Body other{sp::Shape({draw_convex(on_lattice)}), draw_motion(on_lattice)};
    check_same({{sp::Shape::hull(points, mesh.radius)}, other, draw_settings()}, {sp::Shape({mesh})}, other);
  }));
}

TEST(RigidMeshes, AMeshOfCellsIsTheUnionOfItsCubes) {
  EXPECT_TRUE(check_fewer(1, [] {
    const std::set<Cell> cells = draw_cells(5);
    const std::set<Cell> others = draw_cells(2);
    const bool is_mesh = one_in(4);
    const sp::Body other{is_mesh ? as_cubes(others) : sp::Shape({draw_convex(true)}), draw_motion(true)};
    check_same({other, {as_cubes(cells)}, draw_settings()},
               {is_mesh ? sp::Shape({as_mesh(others, false)}) : other.shape, other.motion},
               {sp::Shape({as_mesh(cells, one_in(3))})});
  }));
}

TEST(RigidMeshes, SubdivisionChangesNothing) {
  EXPECT_TRUE(check_fewer(3, [] {
    sp::Part coarse = as_mesh(draw_cells(3), false);
    coarse.solid = one_in(2);
    sp::Part fine{.solid = coarse.solid};
    for (const sp::Triangle& triangle : coarse.triangles) {
      const auto point = [&](std::size_t i, std::size_t j) {
        return 0.5 * (coarse.vertices[triangle[i % 3]] + coarse.vertices[triangle[j % 3]]);
      };
      for (std::size_t i = 0; i < 3; ++i) add_polygon(fine, {point(i, i), point(i, i + 1), point(i, i + 2)});
      add_polygon(fine, {point(0, 1), point(1, 2), point(2, 0)});
    }
    const bool on_lattice = one_in(2);
    const sp::Body other{sp::Shape({draw_convex(on_lattice)}), draw_motion(on_lattice)};
    check_same({{sp::Shape({coarse})}, other, draw_settings()}, {sp::Shape({fine})}, other);
  }));
}

TEST(RigidMeshes, ASphereTakesTheShortestWayOut) {
  EXPECT_TRUE(check_fewer(4, [] {
    const std::set<Cell> cells = draw_cells(7);
    const bool is_mesh = one_in(2);
    const sp::Body body{is_mesh ? sp::Shape({as_mesh(cells, one_in(3))}) : as_cubes(cells)};
    const double radius = one_in(3) ? 0 : 0.4 + draw_real(0.39);
    const Vec3 centre = corner_of(*cells.begin()) + Vec3{0.5, 0.5, 0.5} + any_vector(0.499);
    const auto is_free = [&](Vec3 x, double slack) {
      return std::ranges::all_of(cells, [&](Cell cell) {
        const Vec3 d = x - corner_of(cell) - Vec3{0.5, 0.5, 0.5};
        const Vec3 out{std::abs(d.x) - 0.5, std::abs(d.y) - 0.5, std::abs(d.z) - 0.5};
        const double most = std::max({out.x, out.y, out.z});
        return (most < 0 ? most
                         : std::hypot(std::max(out.x, 0.0), std::max(out.y, 0.0), std::max(out.z, 0.0))) >
               radius - slack;
      });
    };
    const sp::Impact impact =
        sp::time_of_impact({body, {sp::Shape::sphere({}, radius), {.position = centre}}});
    RC_ASSERT(name(impact.status) == "overlap");
    RC_ASSERT(is_free(centre + impact.depth * impact.normal, 1e-12));
    // Directions near the reported one show that it is locally shortest, and the others that it is so of all.
    for (int i = 0; i < 300; ++i) {
      const Vec3 way = impact.normal + std::pow(10.0, 1 - i % 5) * any_vector(1);
      RC_ASSERT(!is_free(centre + (impact.depth - 1e-9) / std::sqrt(dot(way, way)) * way, 0));
    }
  }));
}

TEST(RigidMeshes, TheDepthOfAnOverlapSeparatesTheBodies) {
  EXPECT_TRUE(check_fewer(6, [] {
    const sp::Body a{sp::Shape({as_mesh(draw_cells(7), false)})};
    sp::Body b{one_in(2) ? sp::Shape({as_mesh(draw_cells(2), false)}) : sp::Shape::box({0.1, 0.2, 0.1}),
               draw_motion(false)};
    b.motion.position = any_vector(0.6);
    const sp::Impact impact = sp::time_of_impact({a, b, {.window = {0, 0}}});
    if (impact.status == Status::miss) return;
    RC_ASSERT(name(impact.status) == "overlap");
    b.motion.position = b.motion.position + (impact.depth + 1e-9) * impact.normal;
    RC_ASSERT(name(sp::time_of_impact({a, b, {.window = {0, 0}}}).status) == "miss");
  }));
}

}  // namespace
}  // namespace osculate::test::rigid_meshes
