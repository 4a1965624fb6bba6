// The scenes that people first try, and those that are easily taken for a jam.

#include "benchmarks/scenes.hpp"
#include "dynamics/world/support.hpp"

namespace osculate::world::test {
namespace {

TEST(Everyday, EachSceneEndsWithinItsBoundAndWithLessEnergy) {
  for (auto [scene, duration] : {benchmark::heap(1, 60, 10), benchmark::balls(1), benchmark::dominoes(1),
                                 benchmark::bridge(1), benchmark::ragdoll(1)}) {
    for (const double bound : {5e-3, 1e-5}) {
      scene.max_penetration = bound;
      World world(scene);
      const double energy = world.energy();
      world.advance_to(duration);
      EXPECT_LT(std::max(world.statistics().deepest, world.statistics().joint_error), bound);
      EXPECT_LT(world.energy(), energy);
    }
  }
}

TEST(Everyday, TwoWeldedBallsFallOver) {
  const SceneBody light{.shape = Shape::circle({}, 0.5), .state = {{0, 1}}};
  const SceneBody heavy{.shape = light.shape, .state = {{1, 2}}, .density = 100};
  EXPECT_EQ(failure_of({{0, -10}, {floor_of(), light, heavy}, {{SceneJoint::Kind::weld, 1, 2, {1, 2}}}}, 2),
            "");
}

TEST(Everyday, ALimitThatIsFarAwayDoesNotShortenTheSteps) {
  const SceneBody lower{.shape = Shape::box(0.5, 0.5), .state = {{0, 1}}};
  const SceneBody upper{.shape = lower.shape, .state = {{0, 2.5}}, .density = 0.1};
  World world({{0, -10},
               {floor_of(), lower, upper},
               {{SceneJoint::Kind::prismatic, 1, 2, {0, 1.75}, {0, 1}, -0.5, 0.5}}});
  world.advance_to(1);
  EXPECT_TRUE(near(world.state(2).position, {0, 1.5}, 1e-5));
  EXPECT_LT(world.statistics().steps, 100U);
}

TEST(Everyday, ABodyFallsBetweenTwoSegmentsThatItExactlyTouches) {
  for (const Shape& shape : {Shape::circle({}, 0.5), Shape::box(0.5, 0.5)}) {
    World world({{0, -10},
                 {floor_of(Shape::segment({-0.5, 0}, {-0.5, 9})),
                  floor_of(Shape::segment({0.5, 0}, {0.5, 9})),
                  floor_of(Shape::segment({-1, 0}, {1, 0})),
                  {shape, {{0, 8}}}}});
    world.advance_to(1);
    EXPECT_TRUE(near(world.state(3).position, {0, 3}, 1e-6));
    world.advance_to(2);
    EXPECT_TRUE(near(world.state(3).position, {0, 0.5}, 1e-6));
  }
}

TEST(Everyday, AChainThatIsDrawnTautSagsWithinItsBoundAndCarriesACrate) {
  for (const double bound : {5e-3, 1e-6}) {
    Scene scene{{0, -10}, {floor_of()}, {}, bound};
    for (std::size_t k = 0; k <= 10; ++k) {
      const auto x = static_cast<double>(k);
      if (k < 10)
        scene.bodies.push_back({.shape = Shape::box(0.45, 0.05), .state = {{x + 0.5, 5}}, .friction = 0.5});
      scene.joints.push_back({.a = k, .b = (k + 1) % 11, .anchor = {x, 5}});
    }
    scene.bodies.push_back({.shape = Shape::box(0.3, 0.3), .state = {{4.5, 6}}, .friction = 0.5});
    World world(scene);
    world.advance_to(1);
    EXPECT_NEAR(world.state(11).position.y, 5.35, 10 * std::sqrt(bound));
    EXPECT_LT(world.statistics().joint_error, bound);
  }
}

TEST(Everyday, AnElasticBallIsCrushedAtOnce) {
  const SceneBody press{.shape = Shape::box(2, 0.5), .state = {{0, 3}, 0, {0, -1}}, .fixed = true};
  World world(
      {{}, {floor_of(), press, {.shape = Shape::circle({}, 0.5), .state = {{0, 1}}, .restitution = 1}}});
  EXPECT_THROW(world.advance_to(3), Error);
  EXPECT_NEAR(world.time(), 1.5, 1e-5);
  EXPECT_LT(world.statistics().impacts, 2000U);
}

TEST(Everyday, AHeavyBlockRestsOnALargeHeapOfLightOnes) {
  Scene scene = benchmark::pyramid(8, 0);
  scene.bodies.push_back(
      {.shape = Shape::box(0.5, 0.5), .state = {{0, 8.6}}, .density = 1e4, .friction = 0.6});
  World world(scene);
  world.advance_to(1);
  EXPECT_TRUE(near(world.state(37).position, {0, 8.5}, 1e-4));
}

TEST(Everyday, ABlockOnAColumnOfSlipperyBoxesStaysWithinTheBound) {
  Scene scene{{0, -10},
              {floor_of(), floor_of(Shape::half_plane({-0.6, 0}, {-0.6, 1})),
               floor_of(Shape::half_plane({0.6, 1}, {0.6, 0}))},
              {},
              1e-3};
  for (int k = 0; k < 26; ++k)
    scene.bodies.push_back({Shape::box(0.2 + 0.005 * k, 0.3), {{0, 0.6 + k}, 1.0 * k}});
  scene.bodies.push_back({.shape = Shape::box(0.5, 0.5), .state = {{0, 28}}, .density = 100});
  EXPECT_EQ(failure_of(scene, 8), "");
}

/// A grid of small discs, each joined to the next on its right and the next below. The first is fixed.
Scene net(std::size_t columns, std::size_t rows, SceneJoint joint) {
  Scene scene{{0, -10}, {}, {}, 1e-3};
  for (std::size_t k = 0; k < columns * rows; ++k) {
    const std::size_t row = k / columns;
    const Vec2 place{0.3 * static_cast<double>(k % columns), -0.3 * static_cast<double>(row)};
    scene.bodies.push_back(
        {.shape = Shape::circle({}, 0.05), .state = {place}, .fixed = k == 0, .density = 100});
    for (const std::size_t back : {k % columns == 0 ? k + 1 : 1, columns}) {
      if (back > k) continue;
      std::tie(joint.a, joint.b) = std::pair(k - back, k);
      std::tie(joint.anchor, joint.anchor_b) = std::pair(scene.bodies[k - back].state.position, place);
      scene.joints.push_back(joint);
    }
  }
  return scene;
}

TEST(Everyday, ANetHangsFromACorner) {
  for (const SceneJoint::Kind kind : {SceneJoint::Kind::distance, SceneJoint::Kind::rope}) {
    World world(net(7, 7, {.kind = kind}));
    world.advance_to(1.5);
    EXPECT_LT(world.statistics().steps, 2000U);
    EXPECT_LT(world.statistics().joint_error, 1e-3);
  }
}

TEST(Everyday, ALongChainOfSpringsGainsNoEnergy) {
  World world(net(30, 1, {.kind = SceneJoint::Kind::spring, .stiffness = 1e4}));
  for (int k = 1; k <= 300; ++k) {
    world.advance_to(0.0097 * k);
    ASSERT_LT(world.energy(), 2) << k;
  }
}

TEST(Everyday, ANeedleDoesNotPassBetweenTwoWeldedBoxes) {
  const Shape box = Shape::box(0.5, 0.5);
  World world({{0, -10},
               {floor_of(Shape::segment({0, -3}, {0, 0})), {box, {{-0.5, 1}}}, {box, {{0.5, 1}}}},
               {{SceneJoint::Kind::weld, 1, 2, {0, 1}}}});
  world.advance_to(0.6);
  EXPECT_NEAR(world.state(1).position.y, 0.5, 1e-3);
}

TEST(Everyday, FarFromTheOriginTheMessageNamesRounding) {
  const SceneBody crate{.shape = Shape::box(0.5, 0.5), .state = {{1e12, 1e12 + 1}, 0.3}, .friction = 0.5};
  SceneBody ground = floor_of(Shape::box(5, 1), 0.5);
  ground.state.position = {1e12, 1e12 - 1};
  EXPECT_TRUE(contains(failure_of({{0, -10}, {ground, crate}}, 2), "so far from the origin"));
}

// The last digit of the angle 1e6 moves the ground by 1e-5 at a distance of 1e5, which is ten times the
// bound.
TEST(Everyday, FarOutOnATurningHalfPlaneTheMessageNamesRounding) {
  const auto ball_on_a_ramp = [](double angle) {
    const Vec2 along{std::cos(angle), std::sin(angle)};
    const Vec2 up{-along.y, along.x};
    SceneBody ramp = floor_of();
    ramp.state = {.angle = angle, .angular_velocity = 1e-5};
    const SceneBody ball{Shape::circle({}, 0.5), {.position = 1e5 * along + 0.5 * up, .velocity = up}};
    return Scene{-10 * up, {ramp, ball}};
  };
  EXPECT_EQ(failure_of(ball_on_a_ramp(0.3), 0.2), "");
  EXPECT_TRUE(contains(failure_of(ball_on_a_ramp(1e6), 0.2), "so large an angle"));
}

}  // namespace
}  // namespace osculate::world::test
