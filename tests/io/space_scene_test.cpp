#include "io/svg/space_scene.hpp"

#include "benchmarks/ring_mesh.hpp"
#include "ccd/rigid3d/query/distance.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace osculate::test::scenes_in_space {
namespace {

namespace sp = osculate::space;

/// A ring about the z axis, of radius 2 and thickness 1, with 2n² triangles.
sp::Shape ring(std::uint32_t n) { return benchmark::ring_mesh(2, 0.5, n, n); }

TEST(SpaceScene, TheEstimatedGapIsNearTheExactOne) {
  const sp::Body a{ring(12), {.angular_velocity = {1, 0, 0}}};
  const sp::Body b{sp::Shape::box({0.3, 0.2, 0.1}, 0.1),
                   {.velocity = {0, 0, 5}, .angular_velocity = {1, 2, 3}}};
  for (const double t : {0.0, 0.1, 0.8, 2.0}) {
    const double exact = gap_at(a, b, t).value.lo;
    EXPECT_NEAR(detail::rigid3d::estimate_gap(a, b, t), exact, exact / 1000) << t;
  }
}

TEST(SpaceScene, TheGapIsZeroInsideAMesh) {
  const sp::Body grain{sp::Shape::sphere({}, 0.125), {.position = {0, 0, 0.01}, .velocity = {4, 0.1, 0}}};
  const io::SpaceScene scene({{ring(8)}, grain}, Method::automatic);
  ASSERT_EQ(scene.timeline.events.size(), 2U);
  for (const Vec2 sample : scene.gap.samples) {
    const bool meets = scene.timeline.events[0].t.lo <= sample.x && sample.x <= scene.timeline.events[1].t.hi;
    EXPECT_TRUE(meets ? sample.y == 0 : sample.y > 0) << sample.x;
  }
}

TEST(SpaceScene, ShowsTheFirstContactIfAllEventsAreTooMuchWork) {
  const sp::Motion whirl{.position = {0, 0, 0.5}, .angular_velocity = {0, 900, 0}};
  const sp::Query query{
      {sp::Shape::half_space({0, 0, 1}, 0)}, {sp::Shape::point({1, 0, 0}), whirl}, {{0, 0.05}}};
  const BudgetScope scope({.work = 3000});
  const io::SpaceScene scene(query, Method::automatic);
  EXPECT_FALSE(scene.is_complete);
  EXPECT_NEAR(scene.shown, std::asin(0.5) / 900, 1e-9);
  EXPECT_EQ(captions_of(scene).back(), io::later_events_left_out);
}

TEST(SpaceScene, AMeshIsSimplifiedToSomeOfItsOwnVertices) {
  const sp::Shape shape = ring(40);
  std::vector<io::DrawnPart> parts = io::drawn_parts(shape);
  EXPECT_FALSE(simplify(parts, 3200, 0.1, 4));
  EXPECT_TRUE(simplify(parts, 800, 0.1, 4));
  EXPECT_TRUE(parts[0].face_count() > 200 && parts[0].face_count() <= 800) << parts[0].face_count();
  const std::vector<Vec3>& given = shape.parts()[0].vertices;
  for (const std::uint32_t corner : parts[0].corners)
    EXPECT_NE(std::ranges::find(given, parts[0].vertices.at(corner)), given.end());
}

TEST(SpaceScene, ASlabLiesUnderTheBoundaryOfItsRoundedHalfSpace) {
  const io::DrawnPart slab =
      io::slab_of({.radius = 1, .half_space = sp::HalfSpace{{0, 3, 4}, 10}}, {7, 8, 9}, 20);
  for (const Vec3 v : slab.vertices) EXPECT_NEAR(std::abs(0.6 * v.y + 0.8 * v.z - 2.5), 0.5, 1e-12);
}

}  // namespace
}  // namespace osculate::test::scenes_in_space
