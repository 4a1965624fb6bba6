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
