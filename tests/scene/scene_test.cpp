// Handles, filters, batches, the level shapes, and what casts do at seams, corners and one-way bodies.

#include "support.hpp"

#include <osculate/budget.hpp>
#include <osculate/level_shapes.hpp>
#include <osculate/scene.hpp>

#include <thread>

namespace osculate::test::scenes {
namespace {

/// A row of square tiles from x = 0, with their tops at y = 0.
CollisionScene tiled_floor(double size, int count) {
  CollisionScene scene;
  const Shape square = Shape::box(size / 2, size / 2);
  for (int i = 0; i < count; ++i)
    scene.add({square, {.position = {(i + 0.5) * size, -size / 2}}, 1, 100U + i});
  return scene;
}

TEST(Scene, AStaleHandleIsAnErrorAndNeverAnotherBody) {
  CollisionScene scene;
  CollisionScene other;
  const BodyId foreign = other.add({});
  const BodyId old = scene.add({});
  scene.remove(old);
  const BodyId fresh = scene.add({.user_data = 7});
  EXPECT_EQ(fresh.index, old.index);
  for (const BodyId id : {old, foreign, BodyId{}, BodyId{99, fresh.serial}}) {
    EXPECT_FALSE(scene.contains(id));
    EXPECT_THROW(scene.remove(id), Error);
    EXPECT_THROW(scene.set_motion(id, {}), Error);
    EXPECT_THROW(scene.set_category(id, 1), Error);
    EXPECT_THROW(static_cast<void>(scene.body(id)), Error);
  }
  const CollisionScene copy = scene;
  scene.remove(fresh);
  EXPECT_EQ(copy.body(fresh).user_data, 7U);
}

TEST(Scene, BadInputLeavesItAsItWas) {
  CollisionScene scene;
  const BodyId id = scene.add({Shape::box(1, 1), {.angular_velocity = 1}});
  EXPECT_THROW(scene.add({.motion = {.position = {NAN, 0}}}), Error);
  EXPECT_THROW(scene.add({.one_way = {INFINITY, 0}}), Error);
  EXPECT_THROW(scene.set_motion(id, {.velocity = {1e101, 0}}), Error);
  EXPECT_THROW(scene.set_step({0, 1e9}), Error);
  EXPECT_THROW(CollisionScene({1, 0}), Error);
  EXPECT_EQ(scene.size(), 1U);
  EXPECT_EQ(scene.step().hi, 1);
  EXPECT_TRUE(contains(scene.cast_ray({NAN, 0}, {}).message, "not a finite number"));
  EXPECT_TRUE(contains(scene.cast_all({}, {.slop = -1}).at(0).message, "negative"));
  EXPECT_THROW(static_cast<void>(scene.nearest({}, -1)), Error);
  EXPECT_TRUE(holds(scene.cast_ray({0, 3}, {0, -1}).t, 0.5));
}

TEST(Scene, ARayTakesNoTimeAndAPointDoes) {
  CollisionScene scene;
  scene.add({Shape::box(1, 1), {.position = {5, 0}, .velocity = {0, 10}}});
  EXPECT_TRUE(holds(scene.cast_ray({}, {8, 0}).t, 0.5));
  EXPECT_EQ(scene.cast_ray({}, {8, 0}, {}, 1).status, Status::miss);
  EXPECT_EQ(scene.cast(dot_at({.velocity = {8, 0}})).status, Status::miss);
  // This is far outside the step.
  EXPECT_TRUE(holds(scene.cast_ray({0, 1000}, {8, 1000}, {}, 100).t, 0.5));
}

TEST(Scene, HugeAndTinyBodiesAreBeyondTheFloatsOfItsIndex) {
  for (const double size : {0x1p-200, 0x1p-70, 0x1p70, 0x1p300}) {
    const CollisionScene scene = tiled_floor(size, 30);
    const CastResult hit = scene.cast_ray({7.5 * size, size}, {7.5 * size, -size});
    EXPECT_TRUE(holds(hit.t, 0.5)) << size;
    EXPECT_EQ(hit.user_data, 107U);
    EXPECT_EQ(scene.nearest(dot_at({.position = {20.5 * size, size}})).value().body.index, 20U);
  }
}

TEST(Scene, BatchesAndThreadsGiveTheAnswersOfSingleCasts) {
  const CollisionScene scene = tiled_floor(1, 50);
  std::vector<Cast> casts;
  casts.reserve(300);
  for (int i = 0; i < 300; ++i)
    casts.push_back({{Shape::circle({}, i % 3 * 0.2), {.position = {0.21 * i, 2}, .velocity = {-1, -2.5}}}});
  casts[5].settings.window = {1, 0};
  std::vector<CastResult> first(casts.size());
  std::vector<CastResult> any(casts.size());
  std::vector<std::vector<CastResult>> all(casts.size());
  std::thread beside([&] { scene.cast_any(casts, any, 1); });
  EXPECT_EQ(scene.cast(casts, first).errors, 1U);
  EXPECT_EQ(scene.cast_all(casts, all).errors, 1U);
  beside.join();
  for (std::size_t i = 0; i < casts.size(); ++i) {
    const CastResult alone = scene.cast(casts[i].body, casts[i].settings);
    EXPECT_EQ(std::tie(first[i].status, first[i].t.lo, first[i].body),
              std::tie(alone.status, alone.t.lo, alone.body));
    EXPECT_EQ(any[i].status, alone.status);
    EXPECT_EQ(all[i].empty(), alone.status == Status::miss);
  }
  EXPECT_THROW(scene.cast(casts, std::span(first).first(1)), Error);
}

TEST(Scene, TheSafeTimeOfAnyImpactHoldsForEveryBody) {
  // The diamond's box is met first, but the post is hit first.
  CollisionScene scene;
  scene.add({Shape::box(3, 3), {.position = {6, 4}, .angle = std::numbers::pi / 4}});
  scene.add({Shape::box(0.1, 0.1), {.position = {4, 0}}});
  const Settings settings{.window = {0.125, 1}};
  for (const Shape& shape : {Shape(), Shape::circle({}, 0.01)}) {
    const std::array casts{Cast{{shape, {.velocity = {10, 0}}}, settings},
                           Cast{{shape, {.velocity = {-10, 0}}}, settings}};
    std::array<CastResult, 2> results;
    scene.cast_any(casts, results);
    for (const CastResult& hit : {results[0], scene.cast_any(casts[0].body, settings)}) {
      EXPECT_EQ(hit.status, Status::hit);
      EXPECT_EQ(hit.t_safe, 0.125);
    }
    EXPECT_EQ(results[1].t_safe, 1);
  }
}

TEST(Scene, ACancelledCallIsAnError) {
  const CollisionScene scene = tiled_floor(1, 3);
  const std::atomic<bool> cancel = true;
  const BudgetScope scope({.cancel = &cancel});
  EXPECT_EQ(scene.cast_ray({0.5, 1}, {0.5, -1}).status, Status::error);
  EXPECT_TRUE(scene.move_and_slide({}).error);
  std::array<CastResult, 1> results;
  EXPECT_EQ(scene.cast(std::array{Cast{dot_at({.position = {0, 9}})}}, results).errors, 1U);
}

TEST(SceneSeams, NoRaySlipsDownOne) {
  for (const double size : {1.0, 0.1}) {
    const CollisionScene scene = tiled_floor(size, 40);
    for (int seam = 1; seam < 40; ++seam) {
      for (const Settings& settings : {Settings(), penetration}) {
        const CastResult hit =
            scene.cast(dot_at({.position = {seam * size, 1}, .velocity = {0, -2}}), settings);
        EXPECT_TRUE(holds(hit.t, 0.5) && near(hit.normal, {0, -1})) << seam;
        EXPECT_EQ(hit.transition, Transition::entering);
      }
    }
  }
}

TEST(SceneSeams, APointThatSkimsTheFloorStopsAtTheWallThatStandsOnIt) {
  CollisionScene scene = tiled_floor(1, 10);
  scene.add({Shape::box(0.5, 0.5), {.position = {6.5, 0.5}}});
  const CastResult hit = scene.cast(dot_at({.position = {2, 0}, .velocity = {8, 0}}), penetration);
  EXPECT_TRUE(holds(hit.t, 0.5));
  EXPECT_TRUE(near(hit.normal, {1, 0}));
}

TEST(SceneSeams, ChainsThatMeetToRoundingHoldARay) {
  CollisionScene scene;
  scene.add({Shape::segment({0, 0}, {0.3, 0})});
  scene.add({Shape::segment({0.3 + 2e-16, 0}, {1, 0})});
  EXPECT_TRUE(holds(scene.cast_ray({0.3 + 1e-16, 1}, {0.3 + 1e-16, -1}).t, 0.5));
}

TEST(SceneSeams, ALipOfOneUlpStopsNothingAndAStepDoes) {
  for (const double lip : {0x1p-52, 1e-6}) {
    CollisionScene scene;
    scene.add({Shape({tile(0, 1, 0, 1)})});
    scene.add({Shape({tile(1, 2, 0, 1 + lip)})});
    const Body box{Shape::box(0.25, 0.25), {.position = {0.5, 1.25}, .velocity = {1, 0}}};
    EXPECT_EQ(scene.cast(box, penetration).status, lip < 1e-9 ? Status::miss : Status::hit);
  }
}

TEST(SceneSeams, TheWayOutOfAnOverlapLeadsOutOfAllTheTiles) {
  const CollisionScene scene = tiled_floor(1, 10);
  for (const Body& body :
       {dot_at({.position = {4, -0.25}}), Body{Shape::box(0.05, 0.05), {.position = {4.01, -0.2}}}}) {
    const CastResult inside = scene.cast(body);
    EXPECT_EQ(inside.status, Status::overlap);
    EXPECT_NEAR(inside.depth, 0.25, 1e-9);
    EXPECT_TRUE(near(inside.normal, {0, -1}));
  }
}

TEST(SceneSeams, ARayThatEndsOnOneOrIsVeryLongHitsIt) {
  const CollisionScene scene = tiled_floor(1, 4);
  EXPECT_TRUE(holds(scene.cast(dot_at({.position = {2, 1}, .velocity = {0, -1}}), penetration).t, 1));
  EXPECT_EQ(scene.cast(dot_at({.position = {2, 1}, .velocity = {0, -1e14}}), penetration).status,
            Status::hit);
}

TEST(SceneSeams, ASlopCountsFromTheDepthInTheUnion) {
  const CollisionScene scene = tiled_floor(1, 4);
  for (const double slop : {0.01, 0.125}) {
    const Settings sinking{.first = First::penetration, .slop = slop};
    for (const double depth : {0.0, 0.2}) {
      const CastResult hit =
          scene.cast(dot_at({.position = {2, -depth}, .velocity = {0, -2 * slop}}), sinking);
      EXPECT_NEAR(hit.t.lo, 0.5, 1e-8) << slop << ' ' << depth;
    }
    // The next tile allows the depth that it has in the first.
    const Body box{Shape::box(0.25, 0.25),
                   {.position = {0.5, 0.25 - slop / 2}, .velocity = {3, -0.9 * slop}}};
    EXPECT_EQ(scene.cast(box, sinking).status, Status::miss);
    EXPECT_TRUE(scene.cast_all(box, sinking).empty());
  }
}

TEST(SceneSeams, WithASlopAPointIsHeldInACornerAndInAGroove) {
  const Settings sinking{.first = First::penetration, .slop = 0.01};
  CollisionScene corner;
  for (const Part& block : {tile(-5, 0, -5, 0), tile(0, 5, -5, 0), tile(0, 5, 0, 5)})
    corner.add({Shape({block})});
  EXPECT_NEAR(corner.cast({Shape::box(0.25, 0.25)}).depth, std::sqrt(0.125), 1e-9);
  EXPECT_NEAR(corner.cast(dot_at({.velocity = {8, 0}}), sinking).t.lo, 0.01 / 8, 1e-8);
  CollisionScene groove;
  for (const double side : {-1, 1})
    groove.add({Shape::polygon({{0, 0}, {0.1 * side, 1}, {5 * side, 1}, {5 * side, -5}, {0, -5}})});
  EXPECT_NEAR(groove.cast(dot_at({.position = {0, 2}, .velocity = {0, -10}}), sinking).t.lo, 0.201, 1e-8);
}

TEST(SceneSeams, WithASlopNothingSinksAtOneOrBesideIt) {
  for (const Vec2 one_way : {Vec2{}, Vec2{0, 1}}) {
    CollisionScene scene;
    for (const double left : {-1, 0})
      scene.add({.shape = Shape({tile(left, left + 1, -1, 0)}), .one_way = one_way});
    for (const Shape& shape : {Shape(), Shape::polygon({{0, 0}, {0.02, 0.5}, {-0.02, 0.5}})}) {
      for (const double x : {0.0, -0.006}) {
        const CastResult hit = scene.cast({shape, {.position = {x, 0.1}, .velocity = {0, -0.2}}},
                                          {.first = First::penetration, .slop = 0.01});
        EXPECT_NEAR(hit.t.lo, 0.55, 1e-8) << x;
      }
    }
  }
}

// The wedge goes down the seam, and is never a slop deep in either tile alone.
TEST(SceneSeams, WithASlopALowLimitGivesARefusalAndNeverAMiss) {
  const CollisionScene scene = tiled_floor(1, 4);
  const Body wedge{Shape::polygon({{0, 0}, {0.02, 0.5}, {-0.02, 0.5}}),
                   {.position = {2, 0.1}, .velocity = {0, -0.2}, .angular_velocity = 1e-3}};
  const auto is_right_or_refused = [&](int bits) {
    const CastResult hit =
        scene.cast(wedge, {.first = First::penetration, .slop = 0.01, .max_precision = bits});
    return hit.status == Status::error || (hit.status == Status::hit && std::abs(hit.t.lo - 0.55) < 1e-6);
  };
  EXPECT_TRUE(is_right_or_refused(53));
  for (std::size_t work = 1; work < 100'000; work *= 2) {
    const BudgetScope scope({.work = work});
    EXPECT_TRUE(is_right_or_refused(limits::precision)) << work;
  }
}

TEST(SceneOneWay, TilesActAsOnePlatformAndLedgesAsSeveral) {
  CollisionScene tiles;
  for (const double left : {-2, 0})
    tiles.add({.shape = Shape({tile(left, left + 2, -1, 0)}), .one_way = {0, 1}});
  EXPECT_EQ(tiles.cast({Shape::circle({}, 0.5), {.position = {-1, 0.05}, .velocity = {2, 0}}}).status,
            Status::miss);
  for (const double side : {-1, 1}) {
    const CastResult corner = tiles.cast_ray({3 * side, 1}, {side, -1});
    EXPECT_TRUE(holds(corner.t, 0.5) && near(corner.normal, {0, -1}));
  }
  CollisionScene ledges;
  ledges.add({.shape = Shape({tile(-1, 1, -1, 0), tile(-1, 1, 3, 4)}), .one_way = {0, 1}});
  EXPECT_TRUE(holds(ledges.cast_ray({0, 3.5}, {0, -3.5}).t, 0.5));
}

TEST(SceneCorners, AHitHasTheNormalsOfTheFacesThatMeetThere) {
  CollisionScene scene = tiled_floor(1, 10);
  scene.add({Shape::box(0.5, 0.5), {.position = {6.5, 0.5}}});
  // The first corner is convex, and the second is between the floor and the block.
  for (const double y : {1.0, 0.0}) {
    std::vector<Vec2> normals = scene.cast_ray({5, y + 1}, {7, y - 1}).face_normals;
    std::ranges::sort(normals, {}, &Vec2::x);
    EXPECT_EQ(normals, (std::vector<Vec2>{{0, -1}, {1, 0}})) << y;
  }
  space::CollisionScene cube;
  cube.add({space::Shape::box({1, 1, 1})});
  EXPECT_EQ(cube.cast_ray({2, 2, 2}, {}).face_normals.size(), 3U);
  EXPECT_EQ(cube.cast_ray({2, 2, 0}, {}).face_normals.size(), 2U);
  EXPECT_TRUE(cube.cast_ray({2, 0, 0}, {}).face_normals.empty());
}

TEST(SceneOneWay, StopsOnlyWhatStartsClearAndComesFromItsSide) {
  CollisionScene scene;
  scene.add({.shape = Shape::box(0.25, 2), .motion = {.angle = std::numbers::pi / 2}, .one_way = {1, 0}});
  const auto cast = [&](const Motion& motion, const Settings& settings = {}) {
    return scene.cast({Shape::box(0.25, 0.25), motion}, settings);
  };
  EXPECT_NEAR(cast({.position = {0, 1.5}, .velocity = {0, -2}}).t.lo, 0.5, 1e-9);
  EXPECT_EQ(cast({.position = {0, -1.5}, .velocity = {0, 4}}).status, Status::miss);
  EXPECT_EQ(cast({.position = {-4, 0}, .velocity = {8, 0}}).status, Status::miss);
  for (const double slop : {0.0, 1e-3}) {
    const Settings sinking{.first = First::penetration, .slop = slop};
    EXPECT_EQ(cast({.position = {0, 0.4}, .velocity = {0, -2}}, sinking).status, Status::miss);
    EXPECT_NE(cast({.position = {0, 0.5 - slop / 2}, .velocity = {0, -2}}, sinking).status, Status::miss);
  }
  // It jumps through, and lands.
  EXPECT_NEAR(cast({.position = {0, -1}, .velocity = {0, 8}, .acceleration = {0, -16}}).t.lo, 0.75, 1e-9);
}

TEST(LevelShapes, ChainsAreHollowAndHaveAPartForEachSegment) {
  const std::vector<Vec2> corners{{0, 0}, {4, 0}, {4, 4}, {0, 4}};
  const Body leaving = dot_at({.position = {1, 1}, .velocity = {-2, 0}});
  EXPECT_EQ(time_of_impact({leaving, {open_chain(corners)}}).status, Status::miss);
  EXPECT_EQ(time_of_impact({leaving, {closed_chain(corners)}}).contacts[0].b.part, 3U);
  EXPECT_THROW(static_cast<void>(open_chain(std::span(corners).first(1))), Error);
  EXPECT_THROW(static_cast<void>(closed_chain(std::span(corners).first(2))), Error);
}

TEST(LevelShapes, AGridIsSolidInItsSolidTilesAndNowhereElse) {
  std::vector<std::uint8_t> tiles(60);
  for (std::size_t i = 0; i < tiles.size(); ++i) tiles[i] = i * i % 7 < 3 ? 0 : 9;
  const Body flat{tile_grid(tiles, 5, {0.1, 2})};
  const space::Body solid{space::tile_grid(tiles, 5, 4, {0.1, 2, 3})};
  for (int i = 0; i < 60; ++i) {
    const Status want = tiles[i] == 0 ? Status::miss : Status::overlap;
    const int row = i / 5;
    const int layer = row / 4;
    const double x = (i % 5 + 0.5) * 0.1;
    EXPECT_EQ(time_of_impact({dot_at({.position = {x, 2.0 * row + 1}}), flat}).status, want);
    EXPECT_EQ(
        space::time_of_impact({{{}, {.position = {x, 2.0 * (row % 4) + 1, 3.0 * layer + 1}}}, solid}).status,
        want);
  }
  EXPECT_EQ(tile_grid(std::vector<std::uint8_t>(1'000'000, 1), 1000).parts().size(), 1U);
  EXPECT_THROW(static_cast<void>(tile_grid(tiles, 7)), Error);
  EXPECT_THROW(static_cast<void>(tile_grid(tiles, 0)), Error);
  EXPECT_THROW(static_cast<void>(tile_grid(tiles, 5, {1, -1})), Error);
  EXPECT_THROW(static_cast<void>(tile_grid(std::vector<std::uint8_t>(4), 2)), Error);
}

TEST(LevelShapes, AHeightFieldNumbersItsTrianglesByCell) {
  const std::vector<double> heights{0, 1, 2, 0, 1, 2, 0, 1, 2};
  space::CollisionScene scene;
  scene.add({space::height_field(heights, 3, {2, 1})});
  const space::CastResult hit = scene.cast_ray({3, 1.75, 3}, {3, 1.75, 0});
  EXPECT_TRUE(holds(hit.t, 0.5));
  EXPECT_EQ(hit.contacts[0].b.triangle, 7U);
  EXPECT_THROW(static_cast<void>(space::height_field(heights, 9)), Error);
}

}  // namespace
}  // namespace osculate::test::scenes
