#include "support.hpp"

#include <osculate/space.hpp>

#include <sstream>

namespace osculate::test::meshes_in_space {
namespace {

namespace sp = osculate::space;

const Settings until_penetration{.first = First::penetration};

sp::Shape cube_mesh(double half, std::optional<bool> solid = {}) {
  return sp::Shape::mesh(sp::box_vertices({half, half, half}),
                         {{0, 1, 3},
                          {0, 3, 2},
                          {4, 5, 7},
                          {4, 7, 6},
                          {0, 1, 5},
                          {0, 5, 4},
                          {2, 3, 7},
                          {2, 7, 6},
                          {0, 2, 6},
                          {0, 6, 4},
                          {1, 3, 7},
                          {1, 7, 5}},
                         solid);
}

/// Four triangles about the vertex 0, which is at that height.
sp::Body roof(double height) {
  return {sp::Shape::mesh({{0, 0, height}, {4, 0, 0}, {0, 4, 0}, {-4, 0, 0}, {0, -4, 0}},
                          {{0, 1, 2}, {0, 2, 3}, {0, 3, 4}, {0, 4, 1}})};
}

std::string summary(const sp::Impact& impact) {
  if (impact.status != Status::hit) return std::string(name(impact.status)) + impact.message;
  std::ostringstream out;
  out << name(impact.transition) << ' ' << impact.order << " at " << impact.t.hi;
  return out.str();
}

bool points_along(Vec3 got, Vec3 want) { return dot(got - want, got - want) < 1e-16; }

std::string error_of(const sp::Part& part) {
  try {
    return std::to_string(sp::Shape({part}).parts().size());
  } catch (const Error& error) {
    return error.what();
  }
}

TEST(MeshInSpace, AClosedMeshIsASolidUnlessItIsSaidToBeASurface) {
  const sp::Body ball{sp::Shape::sphere({}, 0.5), {.position = {0.25, 0, 0}, .velocity = {1, 0, 0}}};
  const sp::Impact inside = sp::time_of_impact({{cube_mesh(1)}, ball});
  EXPECT_EQ(summary(inside), "overlap");
  EXPECT_NEAR(inside.depth, 1.25, 1e-12);
  EXPECT_TRUE(points_along(inside.normal, {1, 0, 0}));
  const sp::Impact in_room = sp::time_of_impact({{cube_mesh(1, false)}, ball});
  EXPECT_EQ(summary(in_room), "entering 1 at 0.25");
  EXPECT_TRUE(points_along(in_room.normal, {-1, 0, 0}));
  EXPECT_EQ(summary(sp::time_of_impact({{cube_mesh(0.25)}, {cube_mesh(1)}})), "overlap");
}

TEST(MeshInSpace, EqualCubesEnterEachOtherThoughNoTrianglesCross) {
  const sp::Body cube{cube_mesh(1)};
  const sp::Impact impact = sp::time_of_impact(
      {cube, {cube.shape, {.position = {0, 0, 3}, .velocity = {0, 0, -4}}}, until_penetration});
  EXPECT_EQ(summary(impact), "entering 1 at 0.25");
  EXPECT_EQ(impact.features, sp::Features::face_face);
  for (const sp::Contact& contact : impact.contacts) EXPECT_TRUE(points_along(contact.normal, {0, 0, 1}));
  EXPECT_EQ(summary(sp::time_of_impact({cube, cube})), "overlap");
  EXPECT_EQ(summary(sp::time_of_impact(
                {cube, {cube.shape, {.position = {-3, 0, 2}, .velocity = {6, 0, 0}}}, until_penetration})),
            "miss");
}

TEST(MeshInSpace, TheOrderOfAnEntryIsThatOfTheWholeSolids) {
  const sp::Shape cube = cube_mesh(1);
  // Sideways the triangles are soon clear of each other, but the cubes are not.
  const sp::Motion squarely{.position = {0, 0, 2}, .velocity = {0, 0, -1}, .acceleration = {1, 1, 0}};
  EXPECT_EQ(summary(sp::time_of_impact({{cube}, {cube, squarely}})), "entering 1 at 0");
  const sp::Motion by_an_edge{.position = {0.5, 2, 2}, .velocity = {-1, -2, 0}, .acceleration = {0, 0, -2}};
  EXPECT_EQ(summary(sp::time_of_impact({{cube}, {cube, by_an_edge}})), "entering 2 at 0");
}

TEST(MeshInSpace, InnerEdgesGiveNoNormalOfTheirOwn) {
  // The corner is at the middle vertex, and leaves each triangle sideways faster than it sinks.
  const sp::Body spike{sp::Shape::hull({{0, 0, 0}, {1, 0, 9}, {-1, 1, 9}, {-1, -1, 9}}),
                       {.position = {-4, -2, 0.5}, .velocity = {8, 4, -1}}};
  const sp::Impact impact = sp::time_of_impact({roof(0), spike});
  EXPECT_EQ(summary(impact), "entering 1 at 0.5");
  ASSERT_EQ(impact.contacts.size(), 1U);
  EXPECT_TRUE(points_along(impact.normal, {0, 0, 1}) && points_along(impact.contacts[0].normal, {0, 0, 1}));
  const sp::Body crate{sp::Shape::box({1, 1, 1}),
                       {.position = {-1.5, 0.25, 1}, .velocity = {3, 0, 0}, .angular_velocity = {0, 0, 1}}};
  EXPECT_EQ(summary(sp::time_of_impact({roof(0), crate, until_penetration})), "miss");
}

TEST(MeshInSpace, APointGrazesARidgeButCannotPassThroughIt) {
  const auto through = [](const sp::Body& mesh, Vec3 point, Vec3 velocity) {
    return summary(
        sp::time_of_impact({mesh, {{}, {.position = point - 0.5 * velocity, .velocity = velocity}}}));
  };
  for (const Vec3 point : {Vec3{0, 0, 2}, Vec3{2, 0, 1}}) {
    EXPECT_EQ(through(roof(2), point, {0, 1, 0}), "glancing-outside 1 at 0.5");
    EXPECT_EQ(through(roof(2), point, {0, 1, -2}), "entering 1 at 0.5");
  }
  EXPECT_EQ(through({cube_mesh(1)}, {1, 1, 0}, {1, -1, 0}), "glancing-outside 1 at 0.5");
  EXPECT_EQ(through({cube_mesh(1)}, {1, 1, 1}, {-1, -1, -1}), "entering 1 at 0.5");
  // A sheet with two sides is closed, but has no interior.
  const sp::Body sheet{sp::Shape::mesh({{-1, -1, 0}, {3, -1, 0}, {-1, 3, 0}}, {{0, 1, 2}, {0, 2, 1}})};
  EXPECT_EQ(through(sheet, {}, {0, 0, 1}), "entering 1 at 0.5");
}

TEST(MeshInSpace, AMeshAndABoxHaveNoSeamBetweenThem) {
  sp::Part box{sp::box_vertices({1, 1, 1})};
  for (Vec3& vertex : box.vertices) vertex.x += 2;
  const sp::Body both{sp::Shape({cube_mesh(1).parts()[0], box})};
  const sp::Body point{{}, {.position = {1, 0.5, 2}, .velocity = {0, 0, -2}}};
  EXPECT_EQ(summary(sp::time_of_impact({both, point, until_penetration})), "entering 1 at 0.5");
}

std::string drive(const sp::Shape& still, const sp::Shape& moving, Vec3 from, Vec3 velocity,
                  double slop = 0) {
  return summary(sp::time_of_impact({{still},
                                     {moving, {.position = from, .velocity = velocity}},
                                     {.first = First::penetration, .slop = slop}}));
}

sp::Part moved(sp::Part part, Vec3 by) {
  for (Vec3& vertex : part.vertices) vertex = vertex + by;
  return part;
}

TEST(MeshInSpace, APointFallsThroughNoSlope) {
  // The first of these slopes holds the direction of the rays that count crossings.
  for (const Vec3 along : {Vec3{0x0.c3a5b1p0, 0x0.8b7d2fp0, 0x0.5e19c7p0}, Vec3{1, 1, 0.625}}) {
    const sp::Shape quad = sp::Shape::mesh({-along, {1, -1, 0}, along, {-1, 1, 0}}, {{0, 1, 2}, {0, 2, 3}});
    EXPECT_EQ(drive(quad, {}, {0, 0, 1}, {0, 0, -2}), "entering 1 at 0.5");
  }
}

TEST(MeshInSpace, ThinShapesDoNotSlideOrSwingThroughASurface) {
  const sp::Shape needle = sp::Shape::segment({}, {0.5, 0, 0});
  const sp::Shape plate = sp::Shape::hull({{}, {0.5, 0, 0}, {0, 0.25, 0}});
  for (const sp::Shape& thin : {needle, plate}) {
    EXPECT_EQ(drive(cube_mesh(1, false), thin, {0, 0.5, -1}, {1, 0, 0}), "entering 1 at 0.5");
    EXPECT_EQ(drive(cube_mesh(1), thin, {0, 0.5, -1}, {1, 0, 0}), "miss");
    EXPECT_EQ(drive(roof(0).shape, thin, {-2, 0.5, 0}, {4, 0, 0}), "miss");
    const sp::Body door{thin, {.position = {0.25, 0.5, 0}, .angular_velocity = {0, 1, 0}}};
    EXPECT_EQ(summary(sp::time_of_impact({roof(0), door, {.window = {-1, 1}, .first = First::penetration}})),
              "entering 1 at 0");
  }
}

TEST(MeshInSpace, SheetsCrossAlongTheirInnerEdges) {
  const auto sheet = [](Vec3 across) {
    return sp::Shape::mesh({{-1, 0, 0}, {1, 0, 0}, across, -across}, {{0, 1, 2}, {0, 1, 3}});
  };
  EXPECT_EQ(drive(sheet({0, 1, 0}), sheet({0, 0, 1}), {}, {}), "overlap");
  EXPECT_EQ(drive(sheet({0, 1, 0}), sheet({0, 0, 1}), {4, 0, 0}, {-4, 0, 0}), "entering 1 at 0.5");
}

TEST(MeshInSpace, AFinOfASolidIsASurface) {
  sp::Part finned = cube_mesh(1).parts()[0];
  finned.vertices.insert(finned.vertices.end(), {{2, 0.5, 0}, {2, -0.5, 0}, {-0.9, 0, 0}});
  finned.triangles.insert(finned.triangles.end(), {{8, 9, 10}, {9, 8, 10}});
  EXPECT_EQ(drive(sp::Shape({finned}), {}, {1.5, 0, 1}, {0, 0, -2}), "entering 1 at 0.5");
}

TEST(MeshInSpace, BodiesSlideOverTheSeamOfTwoMeshesButNotDownIt) {
  const sp::Part tile = cube_mesh(1).parts()[0];
  const sp::Shape tiles({tile, moved(tile, {2, 0, 0})});
  EXPECT_EQ(drive(tiles, {}, {1, -0.5, 1}, {0, 1, 0}), "miss");
  EXPECT_EQ(drive(tiles, cube_mesh(0.25), {0.75, -0.5, 1.25}, {0, 1, 0}), "miss");
  EXPECT_EQ(drive(tiles, {}, {1, 0.25, 2}, {0, 0, -2}), "entering 1 at 0.5");
  const sp::Shape boxes({{tile.vertices}, moved({tile.vertices}, {2, 0, 0})});
  EXPECT_TRUE(contains(drive(boxes, cube_mesh(0.001), {1, 0, 2}, {0, 0, -2}, 0.01), "half-thickness"));
}

TEST(MeshInSpace, ASmallSphereLeavesASolidByItsNearestFace) {
  const auto depth = [](const sp::Shape& shape, Vec3 centre, double radius) {
    return sp::time_of_impact({{shape}, {sp::Shape::sphere(centre, radius)}}).depth;
  };
  const sp::Shape octahedron = sp::Shape::mesh(
      {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}},
      {{0, 2, 4}, {0, 2, 5}, {0, 3, 4}, {0, 3, 5}, {1, 2, 4}, {1, 2, 5}, {1, 3, 4}, {1, 3, 5}});
  for (const double radius : {0.0, 1e-9, 1e-4, 0.1}) {
    EXPECT_NEAR(depth(octahedron, {0.2, 0.1, 0.05}, radius), 0.65 / std::sqrt(3.0) + radius, 1e-11);
    EXPECT_NEAR(depth(cube_mesh(1), {}, radius), 1 + radius, 1e-11);
    EXPECT_NEAR(depth(cube_mesh(1), {0.25, 0.25, 0.5}, radius), 0.5 + radius, 1e-11);
  }
}

TEST(MeshInSpace, ASpinThatBothBodiesShareCostsLittle) {
  const BudgetScope scope({.work = 300'000});
  const sp::Body table{cube_mesh(1), {.angular_velocity = {60, 0, 0}}};
  // The point is off the axis, and an ulp above the top.
  const sp::Shape above = sp::Shape::point({0.5, 0, 1 + 0x1p-52});
  EXPECT_EQ(summary(sp::time_of_impact({table, {above, table.motion}}, Method::spectral)), "miss");
  // A point at y = 1/2 that lags by the angle x is at the height (1 + 2^-30) cos x - (1/2) sin x.
  const sp::Body lagging{sp::Shape::point({0.5, 0.5, 1 + 0x1p-30}),
                         {.angular_velocity = {60 - 0x1p-28, 0, 0}}};
  const sp::Impact impact = sp::time_of_impact({table, lagging}, Method::spectral);
  EXPECT_EQ(impact.status, Status::hit) << impact.message;
  EXPECT_NEAR(impact.t.lo, 0.5, 1e-8);
}

TEST(MeshInSpace, TinyBodiesKeepTheirSlopTheirDepthAndTheirLimits) {
  constexpr double size = 1e-100;
  const sp::Body ball{sp::Shape::sphere({}, size),
                      {.position = {0, 0, 2 * size}, .velocity = {0, 0, -size / 5}}};
  const sp::Query resting{
      {sp::Shape::box({size, size, size})}, ball, {.first = First::penetration, .slop = size / 10}};
  EXPECT_NEAR(time_of_impact(resting).t_safe, 0.5, 1e-6);

  const sp::Body point{{}, {.position = {3 * size, 0, 0}, .acceleration = {-size, 0, 0}}};
  const Interval late = sp::time_of_impact({{ball.shape}, point, {.window = {0, 1e60}}}).t;
  EXPECT_TRUE(late.lo <= 2.001 && 1.999 <= late.hi);

  // No triangle uses the last vertex.
  const sp::Shape sheet(
      {{.vertices = {{}, {size, 0, 0}, {0, size, 0}, {1e50, 1, 1}}, .triangles = {{0, 1, 2}}}});
  const sp::Body drop{{}, {.position = {size / 4, size / 4, size}, .velocity = {0, 0, -2 * size}}};
  EXPECT_EQ(summary(sp::time_of_impact({{sheet}, drop})), "entering 1 at 0.5");

  const sp::Body inside{{}, {.position = {5e-324, 5e-324, 5e-324}}};
  EXPECT_EQ(sp::time_of_impact({{sp::Shape::sphere({}, 1e-323)}, inside}).depth, 5e-324);
}

// The point's height is sin t - t, and it crosses the sheet's inner edge at a speed of 1.
TEST(MeshInSpace, APassageAtAnInnerEdgeHasTheOrderOfTheHeight) {
  const sp::Shape sheet(
      {{.vertices = {{0, -4, 0}, {0, 4, 0}, {-4, 0, 0}, {4, 0, 0}}, .triangles = {{0, 1, 2}, {1, 0, 3}}}});
  const sp::Body point{
      {},
      {.position = {0, -1, 0}, .velocity = {1, 0, -1}, .angular_velocity = {1, 0, 0}, .centre = {0, -1, 0}}};
  EXPECT_EQ(sp::time_of_impact({{sheet}, point}).order, 3);
}

TEST(MeshInSpace, TinyBodiesCostWhatLargeOnesDo) {
  const BudgetScope scope({.work = 1'000'000});
  constexpr double size = 0x1p-1020;
  const sp::Body table{cube_mesh(size), {.angular_velocity = {0, 0, 1}}};
  sp::Query query{table, {cube_mesh(size / 2), {.position = {0, 0, 2 * size}, .velocity = {0, 0, -size}}}};
  const sp::Impact impact = time_of_impact(query);
  ASSERT_EQ(summary(impact), "entering 1 at 0.5");
  EXPECT_NEAR(impact.contacts[0].point.z / size, 1, 1e-8);
  const sp::Timeline timeline = find_events(query);
  ASSERT_EQ(timeline.events.size(), 1U) << timeline.error.value_or("");
  EXPECT_NEAR(timeline.events[0].point.z / size, 1, 1e-8);
  query.b = {sp::Shape::sphere({0, 0, 1.25 * size}, size / 2)};
  EXPECT_NEAR(time_of_impact(query).depth / size, 0.25, 1e-9);
}

TEST(MeshInSpace, FeaturesHaveTheNumbersOfTheInput) {
  const sp::Body soup{
      sp::Shape::mesh({{9, 9, 9}, {0, 0, 0}, {2, 0, 0}, {2, 2, 0}, {0, 0, 0}, {2, 2, 0}, {0, 2, 0}},
                      {{1, 1, 1}, {1, 2, 3}, {4, 5, 6}})};
  const auto hit_at = [&](double x, double y) {
    const sp::Body ball{sp::Shape::sphere({}, 0.25), {.position = {x, y, 1}, .velocity = {0, 0, -1}}};
    const sp::Impact impact = sp::time_of_impact({soup, ball});
    return impact.contacts.size() == 1 ? impact.contacts[0].a : sp::Feature();
  };
  EXPECT_EQ(hit_at(0.5, 1.5), (sp::Feature{0, sp::Feature::Kind::face, {1, 3, 6}, 2}));
  EXPECT_EQ(hit_at(1, 1), (sp::Feature{0, sp::Feature::Kind::edge, {1, 3, 0}, 1}));
}

TEST(MeshInSpace, ASlopLetsABodySinkInOrIsRefused) {
  const Settings settings{.first = First::penetration, .slop = 0.125};
  const auto drop = [&](const sp::Shape& shape, double z) {
    return summary(sp::time_of_impact(
        {{cube_mesh(4)}, {shape, {.position = {0, 0, z}, .velocity = {0, 0, -1}}}, settings}));
  };
  EXPECT_EQ(drop(sp::Shape::sphere({}, 0.5), 5), "entering 1 at 0.625");
  EXPECT_EQ(drop(sp::Shape::box({1, 1, 0.5}), 4.375), "entering 1 at 0.125");
  EXPECT_TRUE(contains(drop(sp::Shape::box({1, 1, 0.0625}), 5), "half-thickness"));
  EXPECT_TRUE(contains(drop(cube_mesh(0.5), 5), "half-thickness"));
  EXPECT_TRUE(contains(drop(sp::Shape::sphere({}, 0.5), 0), "starts inside a solid mesh"));
}

TEST(MeshInSpace, BadMeshesAreRefusedWithTheirCause) {
  const std::vector<Vec3> corners{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
  EXPECT_TRUE(
      contains(error_of({.vertices = corners, .triangles = {{0, 1, 3}}}), "triangle 0 has the index 3"));
  EXPECT_TRUE(contains(error_of({.vertices = corners, .triangles = {{0, 1, 2}}, .solid = true}),
                       "the edge from vertex 0 to vertex 1"));
  EXPECT_TRUE(contains(error_of({.vertices = corners, .solid = true}), "no triangles"));
  EXPECT_TRUE(contains(error_of({.vertices = {{NAN, 0, 0}}, .triangles = {{0, 0, 0}}}), "coordinate"));
  EXPECT_THROW((void)sp::Shape::mesh(corners, {}), Error);
}

}  // namespace
}  // namespace osculate::test::meshes_in_space
