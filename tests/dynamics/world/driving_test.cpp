// Motors, springs, forces, filters and sensors, and the changes that a caller makes to a running world.

#include "dynamics/world/support.hpp"

namespace osculate::world::test {
namespace {

using Kind = SceneJoint::Kind;

SceneBody crate_at(double x, double y) {
  return {.shape = Shape::box(0.5, 0.5), .state = {{x, y}}, .friction = 0.5};
}
SceneBody ball_at(double x, double y, Vec2 velocity = {}) {
  return {.shape = Shape::circle({}, 0.25), .state = {{x, y}, 0, velocity}, .mass = Mass{2, 0.5}};
}
SceneBody rough_floor() { return floor_of(Shape::half_plane({1, 0}, {0, 0}), 0.5); }

template <class Call>
std::string refusal_of(Call call) {
  try {
    call();
  } catch (const Error& error) {
    return error.what();
  }
  return {};
}

TEST(Driving, AMotorUsesItsGreatestTorqueUntilItHasItsSpeedAndThenBrakes) {
  World world({{0, -10}, {floor_of(), ball_at(0, 2)}, {{.b = 1, .anchor = {0, 2}, .motor = {4, 1}}}});
  world.advance_to(1);
  EXPECT_TRUE(near({world.joint_state(0).coordinate, world.state(1).angular_velocity}, {1, 2}, 1e-6));
  EXPECT_TRUE(near(world.joint_state(0).force, {0, 20}, 1e-6));
  EXPECT_NEAR(world.joint_state(0).torque, 1, 1e-6);
  world.advance_to(3);
  EXPECT_NEAR(world.state(1).angle, 8, 1e-5);
  world.set_motor(0, {0, 2});
  world.advance_to(5);
  EXPECT_TRUE(world.is_asleep(1) && std::abs(world.state(1).angle - 10) < 1e-5);
}

TEST(Driving, ASpringKeepsItsEnergyAndAStiffOneComesToRest) {
  SceneJoint spring{.kind = Kind::spring, .b = 1, .anchor = {0, 5}, .anchor_b = {0, 4}, .stiffness = 50};
  World world({{0, -10}, {floor_of(), ball_at(0, 4)}, {spring}});
  const double energy = world.energy();
  world.advance_to(pi / 5);
  EXPECT_NEAR(world.state(1).position.y, 3.2, 1e-5);
  EXPECT_NEAR(world.energy(), energy, 1e-4);

  spring.stiffness = 1e7;
  spring.damping = 1e3;
  World stiff({{0, -10}, {floor_of(), ball_at(0, 4)}, {spring}});
  stiff.advance_to(10);
  EXPECT_TRUE(stiff.is_asleep(1) && std::abs(stiff.state(1).position.y - (4 - 2e-6)) < 1e-7);
}

TEST(Driving, ARopeStopsAFallAndAWheelSettlesOnItsSuspension) {
  World rope({{0, -10},
              {floor_of(), ball_at(0, 4)},
              {{.kind = Kind::rope, .b = 1, .anchor = {0, 5}, .anchor_b = {0, 4}, .length = 3}}});
  rope.advance_to(0.5);
  EXPECT_NEAR(rope.state(1).position.y, 2.75, 1e-9);
  rope.advance_to(1);
  EXPECT_TRUE(rope.is_asleep(1) && std::abs(rope.joint_state(0).coordinate - 3) < 1e-6);

  const SceneJoint wheel{.kind = Kind::wheel,
                         .a = 1,
                         .b = 2,
                         .anchor = {0, 0.25},
                         .axis = {0, 1},
                         .stiffness = 100,
                         .damping = 20};
  World unicycle({{0, -10}, {floor_of(), crate_at(0, 1.5), ball_at(0, 0.25)}, {wheel}});
  unicycle.advance_to(3);
  EXPECT_NEAR(unicycle.joint_state(0).coordinate, 0.1, 1e-5);
}

TEST(Driving, ForcesImpulsesAndVelocitiesWakeASleeper) {
  World world({{0, -10}, {rough_floor(), crate_at(0, 0.5)}});
  world.advance_to(1);
  world.set_force(1, {4, 0});
  world.advance_to(2);
  EXPECT_TRUE(world.is_asleep(1)) << "friction holds 5";
  world.set_force(1, {7, 0});
  world.advance_to(3);
  EXPECT_TRUE(near(world.state(1).position, {1, 0.5}, 1e-6));
  world.set_force(1, {});
  world.set_velocity(1, {}, 0);
  world.apply_impulse(1, {0, 5}, {1.1, 0.5});
  EXPECT_TRUE(near({world.state(1).velocity.y, world.state(1).angular_velocity}, {5, 3}, 1e-4));
  world.advance_to(3.5);
  EXPECT_NEAR(world.state(1).position.y, 1.75, 1e-6);
}

TEST(Driving, AConveyorAndASteeredPlatformCarryWhatSleepsOnThem) {
  SceneBody belt = floor_of(Shape::box(50, 1), 0.5);
  belt.state.position = {0, -1};
  World world({{0, -10}, {belt, crate_at(0, 0.5)}});
  world.advance_to(1);
  world.set_surface_speed(0, 2);
  world.advance_to(2);
  EXPECT_TRUE(near(world.state(1).position, {1.6, 0.5}, 1e-5));
  world.set_velocity(0, {0, 1}, 0);
  world.advance_to(3);
  EXPECT_TRUE(near(world.state(1).position, {3.6, 1.5}, 1e-5));
}

TEST(Driving, WhatRestsOnABodyFallsWhenThatGoes) {
  const std::array<std::function<void(World&)>, 3> changes{[](World& world) { world.remove_body(1); },
                                                           [](World& world) {
                                                             world.set_pose(1, {{5, 0.5}});
                                                           },
                                                           [](World& world) { world.set_category(1, 2, 2); }};
  for (const bool is_fixed : {false, true}) {
    for (const auto& change : changes) {
      SceneBody support = crate_at(0, 0.5);
      support.fixed = is_fixed;
      World world({{0, -10}, {rough_floor(), support, crate_at(0, 1.5), crate_at(0, 2.5)}});
      world.advance_to(1);
      ASSERT_TRUE(world.is_asleep(3));
      change(world);
      world.advance_to(2);
      EXPECT_TRUE(near(world.state(3).position, {0, 1.5}, 1e-5)) << is_fixed;
    }
  }
}

TEST(Driving, ANewPoseTakesJoinedBodiesAlongUnlessTheJointsAllowIt) {
  World world({{}, {crate_at(0, 0)}});
  const std::size_t wheel = world.add_body(ball_at(0.5, 0), IfInside::pass);
  world.add_joint({.b = wheel, .anchor = {0.5, 0}});
  world.set_pose(wheel, {{0.5, 0}, 1});
  EXPECT_EQ(world.state(0).angle, 0);
  world.set_pose(0, {{10, 0}, pi / 2});
  world.advance_to(1);
  EXPECT_TRUE(near(world.state(wheel).position, {10, 0.5}, 1e-12));
  EXPECT_NEAR(world.joint_state(0).coordinate, 1, 1e-12);
}

TEST(Driving, AHandleNeverNamesAnotherBodyOrJoint) {
  World world({{0, -10}, {floor_of(), ball_at(0, 3)}, {{.b = 1, .anchor = {0, 4}}}});
  world.remove_body(1);
  const std::size_t ball = world.add_body(ball_at(0, 2));
  const std::size_t hinge = world.add_joint({.b = ball, .anchor = {0, 4}});
  EXPECT_TRUE(ball != 1 && hinge != 0);
  EXPECT_TRUE(contains(refusal_of([&] { world.set_force(1, {}); }), "there is no body 1; it was removed"));
  EXPECT_TRUE(contains(refusal_of([&] { world.remove_joint(0); }), "there is no joint 0; it was removed"));
  world.advance_to(1);
  world.remove_joint(hinge);
  const std::vector<ContactEvent> events = run(world, 2);
  ASSERT_FALSE(events.empty());
  EXPECT_TRUE(events[0].a == 0 && events[0].b == ball);
}

TEST(Driving, ARefusedChangeLeavesTheWorldAsItWas) {
  World world({{0, -10},
               {rough_floor(), crate_at(0, 0.5), ball_at(3, 2)},
               {{.kind = Kind::weld, .b = 2, .anchor = {3, 2}}}});
  world.advance_to(0.5);
  const std::string before = world.snapshot();
  const auto is_refused = [&](const std::function<void()>& call, std::string_view cause) {
    const std::string message = refusal_of(call);
    return contains(message, cause) && world.snapshot() == before;
  };
  EXPECT_TRUE(is_refused([&] { world.set_velocity(1, {NAN, 0}, 0); }, "velocity"));
  EXPECT_TRUE(is_refused([&] { world.apply_impulse(1, {1, 0}, {0, INFINITY}); }, "point"));
  EXPECT_TRUE(is_refused([&] { world.set_force(1, {1, 0}, NAN); }, "torque"));
  EXPECT_TRUE(is_refused([&] { world.set_surface_speed(0, NAN); }, "surface speed"));
  EXPECT_TRUE(is_refused([&] { world.set_pose(1, {{0, 0.25}}); }, "would be 0.25 deep"));
  EXPECT_TRUE(is_refused([&] { world.set_pose(2, {{4, 2}}); }, "pull joint 0 apart"));
  EXPECT_TRUE(is_refused([&] { world.add_body(crate_at(0.5, 0.5)); }, "the new body and body 1"));
  EXPECT_TRUE(is_refused([&] { world.add_joint({.a = 1, .b = 7}); }, "there is no body 7"));
  EXPECT_TRUE(is_refused(
      [&] {
        world.add_joint({.kind = Kind::rope, .b = 1, .anchor_b = {0, 1}, .length = 0.5});
      },
      "shorter"));
  EXPECT_TRUE(is_refused([&] { world.set_motor(0, {1, 1}); }, "has a motor"));
}

TEST(Driving, ABulletIsRemovedInTheCallbackOfItsHit) {
  // It also comes to rest at that instant, which would be a second event.
  World world({{0, -1e-3}, {floor_of(), ball_at(0, 1.25, {0, -1000})}});
  int hits = 0;
  world.advance_to(1, [&](const ContactEvent& event) {
    ++hits;
    EXPECT_NEAR(world.time(), 1e-3, 1e-9);
    EXPECT_TRUE(contains(refusal_of([&] { world.advance_to(2); }), "callback"));
    world.remove_body(event.b);
  });
  EXPECT_TRUE(hits == 1 && !world.contains(1));
}

TEST(Driving, AWorldGoesOnOnceTheCrushedBodyIsRemoved) {
  const SceneBody press{.shape = Shape::box(2, 0.5), .state = {{0, 2.5}, 0, {0, -1}}, .fixed = true};
  World world({{0, -10}, {floor_of(), crate_at(0, 0.5), press, ball_at(9, 20.25)}});
  EXPECT_TRUE(contains(refusal_of([&] { world.advance_to(3); }), "body 1 is crushed"));
  world.remove_body(1);
  world.advance_to(3);
  EXPECT_TRUE(near(world.state(3).position, {9, 0.25}, 1e-6));
}

TEST(Driving, BodiesThatOverlapWhenTheyBeginToCollidePassUntilTheyAreApart) {
  World world({{}, {ball_at(0, 0), ball_at(0.1, 0)}, {{.kind = Kind::weld, .b = 1}}});
  world.remove_joint(0);
  world.set_velocity(0, {1, 0}, 0);
  world.advance_to(1);
  world.set_velocity(0, {-1, 0}, 0);
  world.advance_to(2);
  EXPECT_TRUE(near(world.state(1).velocity, {-0.5, 0}, 1e-9));
}

TEST(Driving, AOneWayPlatformLetsABodyUpAndThenHoldsIt) {
  for (const Shape& shape : {Shape::box(2, 0.1), Shape::segment({-2, 0.1}, {2, 0.1})}) {
    const SceneBody platform{.shape = shape, .state = {{0, 2}}, .fixed = true, .one_way = {0, 1}};
    // The first jump clears it. The second does not, and falls back.
    for (const auto& [speed, height] : {std::pair(8.0, 2.35), std::pair(6.0, 0.25)}) {
      World world({{0, -10}, {floor_of(), platform, ball_at(0, 0.25, {0, speed})}});
      world.advance_to(3);
      EXPECT_TRUE(near(world.state(2).position, {0, height}, 1e-5)) << speed;
    }
  }
}

TEST(Driving, ABodyThatIsPutOnThePlatformThatItWasPassingStandsOnIt) {
  const SceneBody platform{.shape = Shape::box(2, 0.25), .fixed = true, .one_way = {0, 1}};
  World world({{0, -10}, {platform, crate_at(0, 0)}});
  world.advance_to(0.1);
  world.set_pose(1, {{0, 0.75}});
  world.advance_to(1);
  EXPECT_TRUE(near(world.state(1).position, {0, 0.75}, 1e-6));
}

TEST(Driving, ABeltThatWedgesItselfSlips) {
  const Shape ell = Shape::polygon({{0, 0}, {1, 0}, {1, 0.3}, {0.3, 0.3}, {0.3, 1}, {0, 1}});
  const SceneBody roof{Shape::segment({-1, 0}, {1, 0}), {{1.66282816, 0.827993798}, -0.106564894}, true};
  const SceneBody tank{.shape = ell,
                       .state = {{0.518659308, 1.01711766}, 4.19337061, {-4.28507371, 1.33262197}, 5.6578335},
                       .friction = 0.850626,
                       .surface_speed = 1.4696};
  World world({{0, -10}, {rough_floor(), roof, tank}, {}, 5e-3});
  world.advance_to(1);
  EXPECT_LT(world.energy(), 10);
  EXPECT_LT(world.statistics().steps, 2000U);
}

TEST(Driving, ASensorReportsWhenABodyEntersAndLeavesEvenAtSpeed) {
  const SceneBody gate{.shape = Shape::segment({5, -1}, {5, 1}), .fixed = true, .sensor = true};
  World world({{}, {gate, ball_at(0, 0, {1000, 0})}});
  const std::vector<ContactEvent> events = run(world, 1);
  ASSERT_EQ(events.size(), 2U);
  EXPECT_TRUE(events[0].sensor && events[0].transition == Transition::entering &&
              events[1].transition == Transition::exiting);
  EXPECT_TRUE(near({events[0].time, events[1].time}, {4.75e-3, 5.25e-3}, 1e-8));
  EXPECT_EQ(world.state(1).velocity.x, 1000);
}

TEST(Driving, CastsSeeTheBodiesWhereTheyAreNow) {
  World world({{0, -10}, {floor_of(), ball_at(0, 10)}});
  const auto seen = [&] { return world.collision_scene().cast_ray({0, 20}, {0, -20}); };
  EXPECT_TRUE(near(seen().point, {0, 10.25}, 1e-6));
  world.advance_to(1);
  EXPECT_TRUE(seen().user_data == 1 && near(seen().point, {0, 5.25}, 1e-6));
  world.remove_body(1);
  EXPECT_EQ(seen().user_data, 0U);
  const std::size_t crate = world.add_body(crate_at(0, 3));
  EXPECT_EQ(seen().user_data, crate);
}

}  // namespace
}  // namespace osculate::world::test
