#include "benchmarks/scenes.hpp"
#include "dynamics/world/support.hpp"

#include <random>

namespace osculate::world::test {
namespace {

using osculate::test::tile;

TEST(Mass, OfShapesWithKnownMoments) {
  const auto is = [](const Shape& shape, double mass, double inertia, Vec2 centre) {
    const Mass got = mass_of(shape, 2);
    return near({got.mass, got.inertia}, {2 * mass, 2 * inertia}, 1e-12) && near(got.centre, centre, 1e-14);
  };
  EXPECT_TRUE(is(Shape::circle({3, 4}, 2), 4 * pi, 8 * pi, {3, 4}));
  EXPECT_TRUE(is(Shape::polygon({{0, 0}, {0, 2}, {4, 2}, {4, 0}}), 8, 8 * 20.0 / 12, {2, 1}));
  EXPECT_TRUE(is(Shape::segment({-1, 0}, {1, 0}, 1), 4 + pi, 8.0 / 3 + 1.5 * pi + 8.0 / 3, {}));
  const Shape ell = Shape::polygon({{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}});
  EXPECT_TRUE(is(ell, 3, 11.0 / 6, {5.0 / 6, 5.0 / 6}));
  EXPECT_TRUE(is(Shape({tile(0, 2, 0, 1), tile(0, 1, 1, 2)}), 3, 11.0 / 6, {5.0 / 6, 5.0 / 6}));
  EXPECT_THROW(static_cast<void>(mass_of(Shape::segment({}, {1, 0}), 1)), Error);
}

TEST(World, AFreeBodyTurnsAboutItsCentreOfMass) {
  World world({{0, -2}, {{Shape::circle({1, 0}, 0.5), {.velocity = {0, -pi}, .angular_velocity = pi}}}});
  world.advance_to(1);
  EXPECT_TRUE(near(world.state(0).position, {2, -1}, 1e-14) &&
              near(world.state(0).velocity, {0, pi - 2}, 1e-14));
}

TEST(World, InfinitelyManyBouncesEndInSleepWithTheWeightOnTheFloor) {
  World world(
      {{0, -10}, {floor_of(), {.shape = Shape::box(1, 0.25), .state = {{0, 1.5}}, .restitution = 0.5}}});
  const std::vector<ContactEvent> events = run(world, 3);
  EXPECT_NEAR(events[0].time, 0.5, 1e-8);
  EXPECT_NEAR(events[1].time, 1, 1e-8);
  EXPECT_TRUE(events[0].features == Features::edge_edge && events[0].order == 1 &&
              near(events[0].impulse, {0, 7.5}, 1e-7));
  EXPECT_TRUE(events.back().transition == Transition::resting && std::abs(events.back().time - 1.5) < 1e-3);
  ASSERT_TRUE(world.is_asleep(1));
  ASSERT_EQ(world.resting_contacts().size(), 2U);
  for (const RestingContact& corner : world.resting_contacts()) EXPECT_TRUE(near(corner.force, {0, 5}, 1e-6));
}

TEST(World, ASleeperWakesWhenHitAndFallsWhenItsSupportGoes) {
  const Shape box = Shape::box(0.5, 0.5);
  World world({{0, -10},
               {floor_of(),
                {box, {{0, 0.5}}},
                {box, {{0, 1.5}}},
                {.shape = Shape::box(0.2, 0.2), .state = {{-3, 0.3}, 0, {2, 0}}, .fixed = true}}});
  world.advance_to(1);
  EXPECT_TRUE(world.is_asleep(1) && world.is_asleep(2) && world.statistics().steps == 0);
  world.advance_to(1.3);
  EXPECT_TRUE(near(world.state(1).velocity, {2, 0}, 1e-6) && near(world.state(2).position, {0, 1.5}, 1e-6));
  world.advance_to(2.5);
  EXPECT_LT(world.state(2).position.y, 1);
}

TEST(World, APlatformCarriesWhatItsFrictionHolds) {
  SceneBody lift = floor_of(Shape::box(50, 1), 0.5);
  lift.state = {{0, -1}, 0, {2, 1}};
  World world(
      {{0, -10}, {lift, {.shape = Shape::box(1, 0.5), .state = {{0, 0.5}, 0, {0, 1}}, .friction = 0.5}}});
  world.advance_to(3);
  EXPECT_TRUE(near(world.state(1).position, {6 - 0.4, 3.5}, 1e-5) && near(world.state(1).velocity, {2, 1}));
}

TEST(World, NothingCatchesOnASeamOrFallsIntoOne) {
  const Shape tiles({tile(-2, 0, -1, 0), tile(0, 1, -1, 0), tile(1, 2, -1, 0), tile(2, 9, -1, 0)});
  for (const Shape& shape : {Shape::box(0.3, 0.25), Shape::circle({}, 0.25), Shape::point({0, -0.25})}) {
    for (const double speed : {0.0, 3.0}) {
      World world({{0, -10},
                   {floor_of(tiles),
                    {.shape = shape, .state = {{0, 0.25 - 1e-7}, 0, {speed, 0}}, .mass = Mass{1, 1e9}}}});
      world.advance_to(1);
      EXPECT_TRUE(near(world.state(1).position, {speed, 0.25}, 1e-5)) << speed;
    }
  }
  // A point lands on a wire, and stays on its side.
  World world({{0, -10}, {floor_of(Shape::segment({-1, 0}, {1, 0})), {.state = {{0, 1}}, .mass = Mass{}}}});
  world.advance_to(2);
  EXPECT_TRUE(world.is_asleep(1) && near(world.state(1).position, {}, 1e-6));
}

TEST(World, ABareBodyGoesNeitherIntoANotchNorUnderAWall) {
  const Shape vee = Shape::polygon({{-3, 2}, {-3, -1}, {3, -1}, {3, 2}, {0, 0}});
  for (const double x : {0.0, 0.01, 0.05, 0.6}) {
    const Shape rod = Shape::segment({0, -0.5}, {0, 0.5});
    World world({{0, -10}, {floor_of(vee), {.shape = rod, .state = {{x, 1}}, .mass = Mass{1, 1.0 / 12}}}});
    for (int i = 1; i <= 100; ++i) {
      world.advance_to(0.01 * i);
      ASSERT_EQ(
          time_of_impact({{vee}, {rod, {.position = world.state(1).position, .angle = world.state(1).angle}}})
              .status,
          Status::miss)
          << x;
    }
  }
  // It starts exactly on a half-plane, or on a segment.
  for (const SceneBody& ground :
       {floor_of(), floor_of(Shape::segment({-5, 0}, {5, 0})), floor_of(Shape::segment({5, 0}, {-5, 0}))}) {
    World world(
        {{0, -10},
         {ground, floor_of(Shape({tile(1, 2, 0, 1)})), {.state = {.velocity = {2, 0}}, .mass = Mass{}}}});
    world.advance_to(2);
    EXPECT_TRUE(near(world.state(2).position, {1, 0}, 2e-6));
  }
}

TEST(World, ABlowPassesAlongBallsThatTouch) {
  Scene scene;
  for (const double x : {-1, 1, 2, 3, 4})
    scene.bodies.push_back(
        {.shape = Shape::circle({}, 0.5), .state = {{x, 0}, 0, {x < 0 ? 1.0 : 0, 0}}, .restitution = 1});
  World world(scene);
  world.advance_to(2);
  for (std::size_t i = 0; i < 5; ++i) EXPECT_TRUE(near(world.state(i).velocity, {i == 4 ? 1.0 : 0, 0})) << i;
}

TEST(World, ASlightPullKeepsABodyAwake) {
  World world({{1e-5, -10}, {floor_of(), {Shape::circle({}, 1), {{0, 1}}}}});
  world.advance_to(10);
  EXPECT_NEAR(world.state(1).position.x, 5e-4, 1e-8);
}

TEST(World, ContactsThatHaveNoForceOrCloseAtThirdOrderDoNotSink) {
  const SceneBody corner{.shape = Shape::polygon({{1, 0}, {0, 1}, {-0.5, 0.5}}),
                         .state = {{}, 0, {0, -1}, 1},
                         .mass = Mass{1, 0.5}};
  const SceneBody rod{
      Shape::segment({-1, 0}, {1, 0}), {{0, std::sin(1.1)}, 1.1, {-3, 0}}, false, 1, Mass{1, 1.0 / 3}, 3};
  for (const Scene& scene : {Scene{{}, {floor_of(), corner}},
                             Scene{{0, -10}, {floor_of(Shape::half_plane({1, 0}, {0, 0}), 3), rod}}}) {
    World world(scene);
    double least = world.energy();
    for (int i = 1; i <= 200; ++i) {
      world.advance_to(0.01 * i);
      const BodyState state = world.state(1);
      for (const Vec2 vertex : scene.bodies[1].shape.parts()[0].vertices)
        ASSERT_GE(point_at({.position = state.position, .angle = state.angle}, vertex, 0).y, -1e-6);
      ASSERT_LE(world.energy(), (least = std::min(least, world.energy())) + 5e-5) << i;
    }
  }
}

TEST(World, AnImpactThroughAJointsLimitAddsNoEnergy) {
  // Two bars leave a limit of their hinge as one of them lands, and the impact drives it shut again.
  for (int k = 0; k < 12; ++k) {
    const SceneBody left{
        .shape = Shape::box(0.5, 0.05), .state = {{-0.5, 0.05}, 0, {0, -2}}, .restitution = 1};
    const double spin = k - 5.5;
    const SceneBody right{.shape = Shape::box(0.5, 0.02),
                          .state = {{0.5, 0.05}, 0, {0, -2 + spin / 2}, spin}};
    SceneJoint hinge{.a = 1, .b = 2, .anchor = {0, 0.05}};
    (spin > 0 ? hinge.lower : hinge.upper) = 0;
    World world({.bodies = {floor_of(), left, right}, .joints = {hinge}});
    const double before = world.energy();
    world.advance_to(1e-3);
    EXPECT_LE(world.energy(), before * (1 + 1e-4)) << k;
  }
}

TEST(World, FrictionWithRestitutionAddsNoEnergy) {
  // Newton's law alone gains energy for a rod that lands so, with its slip reversed.
  for (int k = 0; k < 40; ++k) {
    const SceneBody rod{
        Shape::segment({-1, 0}, {1, 0}), {{0, 1}, 0.8, {-2 + 0.1 * k, -1}}, false, 1, Mass{1, 0.1}, 2, 1};
    World world({{}, {floor_of(Shape::half_plane({1, 0}, {0, 0}), 2), rod}});
    const double before = world.energy();
    ASSERT_FALSE(run(world, 0.3).empty());
    EXPECT_LE(world.energy(), before * (1 + 1e-9)) << k;
  }
}

TEST(World, JointsSwingSlideAndStopAtTheirLimits) {
  using Kind = SceneJoint::Kind;
  const SceneBody frame = floor_of(Shape::box(3, 3));
  const SceneBody bob{.shape = Shape::circle({}, 0.1), .state = {{1, 0}}, .mass = Mass{1, 1e-9}};
  // From the horizontal, a quarter of the period is K(1/2) √(l/g).
  World pendulum({{0, -10}, {frame, bob}, {{Kind::revolute, 0, 1}}});
  pendulum.advance_to(1.854074677301372 / std::sqrt(10.0));
  EXPECT_TRUE(near(pendulum.state(1).position, {0, -1}, 1e-5));
  EXPECT_NEAR(pendulum.energy(), 0, 1e-4);
  EXPECT_LE(pendulum.statistics().joint_error, 1e-6);

  World stopped({{0, -10}, {frame, bob}, {{.b = 1, .lower = -0.5}}});
  stopped.advance_to(2);
  EXPECT_TRUE(stopped.is_asleep(1) && std::abs(stopped.state(1).angle + 0.5) < 1e-6);

  World slider({{0, -10}, {frame, bob}, {{Kind::prismatic, 0, 1, {1, 0}, {3, -4}, -1, 5}}});
  slider.advance_to(1);
  EXPECT_TRUE(near(slider.state(1).position, {1 + 2.4, -3.2}, 1e-6));
  slider.advance_to(2);
  EXPECT_TRUE(slider.is_asleep(1) && near(slider.state(1).position, {4, -4}, 1e-6));

  // The weld shares out the first one's momentum at once, and keeps it.
  World welded({{},
                {{Shape::box(0.5, 0.5), {{}, 0, {0, 2}}}, {Shape::box(0.5, 0.5), {{1, 0}}}},
                {{Kind::weld, 0, 1, {0.5, 0}}}});
  welded.advance_to(1);
  EXPECT_TRUE(near(welded.state(0).position + welded.state(1).position, {1, 2}, 1e-9));
  EXPECT_TRUE(near({welded.state(0).angle, welded.state(1).angle}, {-1.2, -1.2}, 3e-5));
}

TEST(World, ACartSetsItsWheelsRolling) {
  const auto wheel = [](double x) {
    return SceneBody{.shape = Shape::circle({}, 0.3), .state = {{x, 0.3}}, .friction = 0.5};
  };
  World world({{0, -10},
               {floor_of(Shape::half_plane({1, 0}, {0, 0}), 0.5),
                {Shape::box(1, 0.1), {{0, 0.5}, 0, {1, 0}}},
                wheel(-0.8),
                wheel(0.8)},
               {{.a = 1, .b = 2, .anchor = {-0.8, 0.3}}, {.a = 1, .b = 3, .anchor = {0.8, 0.3}}}});
  world.advance_to(1);
  const double speed = 0.4 / (0.4 + 3 * 0.09 * pi);
  EXPECT_TRUE(
      near({world.state(1).velocity.x, world.state(3).angular_velocity}, {speed, -speed / 0.3}, 1e-5));
}

Scene heap(unsigned seed, int count) {
  std::mt19937 bits(seed);
  const auto draw = [&] { return static_cast<double>(bits()) / 0x1p31 - 1; };
  const std::array shapes{
      Shape::circle({}, 0.3), Shape::segment({-0.3, 0}, {0.3, 0}, 0.1), Shape::box(0.4, 0.2),
      osculate::test::regular(5, 0.35),
      Shape::polygon({{-0.3, -0.3}, {0.3, -0.3}, {0.3, 0}, {0, 0}, {0, 0.3}, {-0.3, 0.3}})};
  const double friction = seed % 3 * 0.4;
  Scene scene{
      {0, -10},
      {floor_of(Shape::polygon({{-3, 2}, {-3, -1}, {3, -1}, {3, 2}, {0.5, 0}, {-0.5, 0}}), friction)}};
  for (int i = 0; i < count; ++i)
    scene.bodies.push_back({.shape = shapes[bits() % shapes.size()],
                            .state = {{0.3 * draw(), 1.0 + i}, 3 * draw(), {draw(), 0}, 3 * draw()},
                            .friction = friction,
                            .restitution = seed % 2 * 0.5});
  return scene;
}

TEST(World, HeapsKeepTheirBoundAndGainNoEnergy) {
  for (unsigned seed = 1; seed <= 4; ++seed) {
    Scene scene = heap(seed, 3);
    scene.max_penetration = 1e-5;
    World world(scene);
    double least = world.energy();
    for (int look = 1; look <= 30; ++look) {
      world.advance_to(0.05 * look);
      ASSERT_LE(world.energy(), (least = std::min(least, world.energy())) + 3e-4) << seed;
      const auto body = [&](std::size_t i) {
        return Body{scene.bodies[i].shape,
                    {.position = world.state(i).position, .angle = world.state(i).angle}};
      };
      for (std::size_t j = 1; j < scene.bodies.size(); ++j) {
        for (std::size_t i = 0; i < j; ++i)
          ASSERT_GE(gap_at(body(i), body(j), 0).value.lo, -scene.max_penetration) << seed;
      }
    }
    EXPECT_GT(world.statistics().impacts, 3U);
  }
}

TEST(World, ARunDoesNotDependOnWhereItIsStopped) {
  World at_once(heap(2, 2));
  World by_stages(heap(2, 2));
  at_once.advance_to(1);
  for (int i = 0; i <= 97; ++i) by_stages.advance_to(i / 97.0);
  ASSERT_GT(at_once.statistics().steps, 10U);
  for (const std::size_t i : {1, 2})
    EXPECT_TRUE(at_once.state(i).position == by_stages.state(i).position &&
                at_once.state(i).velocity == by_stages.state(i).velocity);
}

TEST(World, AGasKeepsItsEnergyAndAPyramidTakesABlow) {
  World gas(benchmark::gas(25, 1));
  const double energy = gas.energy();
  EXPECT_GT(run(gas, 5).size(), 80U);
  EXPECT_NEAR(gas.energy() / energy, 1, 1e-12);

  Scene scene = benchmark::pyramid(8, 0);
  scene.bodies.push_back({.shape = Shape::circle({}, 0.3), .state = {{0, 8.5}}, .friction = 0.6});
  World pyramid(scene);
  pyramid.advance_to(1);
  EXPECT_TRUE(pyramid.is_asleep(37) && near(pyramid.state(36).position, {0, 7.5}, 1e-6));
  double weight = 0;
  for (const RestingContact& contact : pyramid.resting_contacts())
    weight += contact.a == 0 ? contact.force.y : 0;
  EXPECT_NEAR(weight, 10 * (36 + 0.09 * pi), 1e-4);
}

TEST(World, ACrushedBodyStopsTheWorldWithAMessage) {
  const SceneBody press{.shape = Shape::box(2, 0.5), .state = {{0, 2.5}, 0, {0, -1}}, .fixed = true};
  for (const double restitution : {0.0, 0.5}) {
    World world({{0, -10},
                 {floor_of(),
                  {.shape = Shape::box(0.5, 0.5), .state = {{0, 0.5}}, .restitution = restitution},
                  press}});
    for (int again = 0; again < 2; ++again) {
      try {
        world.advance_to(2);
        ADD_FAILURE();
      } catch (const Error& error) {
        EXPECT_TRUE(contains(error.what(), "at t = 1, body 1 is crushed or torn between fixed bodies: 0, 2"));
      }
    }
    EXPECT_TRUE(near({world.time(), world.state(1).position.y}, {1, 0.5}, 1e-5));
  }
}

TEST(World, RefusesBadScenesAndNamesTheCause) {
  const SceneBody box{Shape::box(1, 1), {{0, 1}}};
  EXPECT_TRUE(contains(failure_of({{}, {floor_of(), box, {box.shape, {{1.5, 1}}}}}),
                       "bodies 1 and 2 start 0.5 deep"));
  EXPECT_TRUE(contains(failure_of({{}, {box, {floor_of().shape}}}), "body 1: a half-plane"));
  EXPECT_TRUE(contains(failure_of({{}, {{}}}), "body 0: with no area"));
  EXPECT_TRUE(contains(failure_of({{}, {{.shape = box.shape, .restitution = 2}}}), "restitution"));
  EXPECT_TRUE(contains(failure_of({{}, {{.mass = Mass{0, 1}}}}), "the mass must be positive"));
  EXPECT_TRUE(contains(failure_of({{}, {box}, {{.b = 1}}}), "joint 0: there are only 1 bodies"));
  EXPECT_TRUE(contains(failure_of({{0, NAN}}), "gravity"));
  EXPECT_TRUE(contains(failure_of({}, -1), "only forwards"));
  EXPECT_EQ(failure_of({{}, {floor_of(), floor_of(), box}}, 1), "");
}

}  // namespace
}  // namespace osculate::world::test
