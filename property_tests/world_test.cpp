#include "world_judge.hpp"
#include "world_shapes.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace osculate::test::trials {
namespace {

TEST(WorldTrials, SmallScenesEndAndKeepEveryPromise) {
  for (std::uint64_t seed = 0; seed < 100; ++seed)
    EXPECT_EQ(run_trial(make_trial(seed)).complaint(), "") << "seed " << seed;
}

TEST(WorldTrials, ScenesStartWithNoOverlapAndHaveEveryKindOfJoint) {
  std::set<world::SceneJoint::Kind> kinds;
  for (std::uint64_t seed = 0; seed < 2000; ++seed) {
    Trial trial = make_trial(seed);
    const auto free_bodies = std::ranges::count(trial.scene.bodies, false, &world::SceneBody::fixed);
    EXPECT_TRUE(2 <= free_bodies && free_bodies <= 8) << "seed " << seed;
    for (const world::SceneJoint& joint : trial.scene.joints) kinds.insert(joint.kind);
    trial.scene.max_penetration = 0;
    EXPECT_EQ(Outcome{Judge(trial).faults()}.complaint(), "") << "seed " << seed;
  }
  EXPECT_EQ(kinds.size(), 7U);
}

TEST(WorldJudge, FindsTheSameMassesAsTheLibrary) {
  plain::Dice dice(1);
  for (int k = 0; k < 200; ++k) {
    const Shape shape = any_shape(dice);
    if (is_bare(shape)) continue;
    const world::Mass own = plain::mass({.shape = shape, .density = 3});
    const world::Mass theirs = world::mass_of(shape, 3);
    EXPECT_NEAR(own.mass / theirs.mass, 1, 1e-8);
    EXPECT_NEAR(own.inertia / theirs.inertia, 1, 1e-8);
    EXPECT_LT(plain::norm(own.centre - theirs.centre), 1e-8);
  }
}

/// A fixed body at the origin and a free one of unit mass, with a bound of 1e-3 and no gravity.
Trial two_bodies(const Shape& fixed, const Shape& loose, Vec2 position) {
  return {.scene = {.bodies = {{.shape = fixed, .fixed = true},
                               {.shape = loose, .state = {position}, .mass = world::Mass{}}},
                    .max_penetration = 1e-3}};
}

/// The kinds of fault that the judge finds if the free body is in these states, 0.01 s apart.
std::string verdict(const Trial& trial, const BodyStates& path) {
  Judge judge(trial);
  double time = 0;
  for (const world::BodyState& state : path) judge.look(time += 0.01, {{}, state});
  std::string kinds;
  for (const auto& fault : judge.faults()) kinds.append(kinds.empty() ? "" : " ").append(fault.first);
  return kinds;
}

world::BodyState still_at(double x, double y, double angle = 0) { return {{x, y}, angle}; }

TEST(WorldJudge, FindsPlantedDepths) {
  const Shape cup = Shape::polygon({{-2, -2}, {2, -2}, {2, 1}, {1, 1}, {1, 0}, {-1, 0}, {-1, 1}, {-2, 1}});
  for (const Shape& ground : {Shape::half_plane({1, 0}, {-1, 0}), Shape({box_part({0, -1}, {2, 1})}),
                              Shape::segment({-2, 0}, {2, 0}), cup}) {
    for (const Shape& shape :
         {Shape::circle({}, 0.5), Shape::box(0.5, 0.5), Shape::segment({-0.2, 0}, {0.2, 0}, 0.5)}) {
      const Trial trial = two_bodies(ground, shape, {0, 0.5});
      EXPECT_EQ(verdict(trial, {still_at(0, 0.4991)}), "");
      EXPECT_EQ(verdict(trial, {still_at(0, 0.4989)}), "depth");
    }
  }
  EXPECT_EQ(verdict(two_bodies(cup, Shape::circle({}, 0.1), {0, 0.5}), {still_at(0, -1)}), "inside");
  EXPECT_EQ(verdict(two_bodies(cup, Shape::circle({}, 0.1), {0, 0.5}), {still_at(0, std::nan(""))}), "nan");
}

TEST(WorldJudge, FindsPlantedCrossings) {
  const Shape wire = Shape::segment({-1, 0}, {1, 0});
  EXPECT_EQ(verdict(two_bodies(wire, Shape::point({}), {0, 1e-4}), {still_at(0, -1e-4)}), "crossing");
  EXPECT_EQ(verdict(two_bodies(wire, Shape::point({}), {1.5, 0.1}), {still_at(1.5, -0.1)}), "");
  EXPECT_EQ(verdict(two_bodies(wire, Shape::circle({}, 0.1), {0, 0.2}), {still_at(0, -0.2)}), "crossing");

  Trial seam =
      two_bodies(Shape({box_part({-1, -1}, {1, 1}), box_part({1, -1}, {1, 1})}), Shape::point({}), {0, 0.1});
  seam.solid = box_part({0, -1}, {2, 1}).vertices;
  EXPECT_EQ(verdict(seam, {still_at(0, -0.1)}), "crossing inside");

  Trial room = two_bodies(wire, Shape::point({}), {0, 1});
  room.room = box_part({0, 1}, {1, 1}).vertices;
  EXPECT_EQ(verdict(room, {still_at(1.1, 1)}), "escape");
}

TEST(WorldJudge, LetsBodiesThroughAOneWayPlatformOnlyFromBelow) {
  Trial trial = two_bodies(Shape::box(2, 0.1), Shape::circle({}, 0.2), {0, -1});
  trial.scene.bodies[0].one_way = {0, 1};
  EXPECT_EQ(verdict(trial, {still_at(0, 0), still_at(0, 1), still_at(0, 0.3)}), "");
  EXPECT_EQ(verdict(trial, {still_at(0, 0), still_at(0, 1), still_at(0, 0.29)}), "depth");
}

TEST(WorldJudge, FindsPlantedErrorsOfJoints) {
  using enum world::SceneJoint::Kind;
  struct Planted {
    world::SceneJoint::Kind kind;
    world::BodyState allowed;
    world::BodyState wrong;
    std::string fault;
  };
  const std::vector<Planted> cases{{revolute, still_at(0.001, 0, 0.5), still_at(0.003, 0), "joint"},
                                   {revolute, still_at(0, 0, 0.501), still_at(0, 0, -0.003), "limit"},
                                   {weld, still_at(0, 0, 0.001), still_at(0, 0, 0.003), "joint"},
                                   {prismatic, still_at(0.5, 0), still_at(0.2, 0.003), "joint"},
                                   {prismatic, still_at(-0.001, 0), still_at(0.503, 0), "limit"},
                                   {wheel, still_at(0.2, 0, 7), still_at(0.2, 0.003), "joint"},
                                   {distance, still_at(-1, 1), still_at(-0.003, 0), "joint"},
                                   {rope, still_at(-0.5, 0), still_at(0.003, 0), "joint"},
                                   {spring, still_at(-1, 1), still_at(0.1, 0), "energy"}};
  for (const Planted& planted : cases) {
    Trial trial = two_bodies(Shape::box(1, 1), Shape::box(1, 1), {});
    world::SceneJoint& joint = trial.scene.joints.emplace_back(
        world::SceneJoint{.kind = planted.kind, .b = 1, .lower = 0, .upper = 0.5});
    if (planted.kind == distance || planted.kind == rope || planted.kind == spring) joint.anchor = {-1, 0};
    if (planted.kind == spring) joint.stiffness = 1;
    EXPECT_EQ(verdict(trial, {planted.allowed}), "") << static_cast<int>(planted.kind);
    EXPECT_EQ(verdict(trial, {planted.wrong}), planted.fault) << static_cast<int>(planted.kind);
  }
}

TEST(WorldJudge, FindsEnergyThatRisesAboveItsLowestValue) {
  Trial trial = two_bodies(Shape::box(1, 1), Shape::box(1, 1), {0, 10});
  trial.scene.gravity = {0, -10};
  EXPECT_EQ(verdict(trial, {still_at(0, 5), still_at(0, 5.009)}), "");
  EXPECT_EQ(verdict(trial, {still_at(0, 5), still_at(0, 5.011)}), "energy");
  EXPECT_EQ(verdict(trial, {{.position = {0, 10}, .angular_velocity = 1}}), "energy");
  trial.driven = true;
  EXPECT_EQ(verdict(trial, {still_at(0, 20)}), "");
}

TEST(WorldJudge, ReportsASceneThatIsRefused) {
  EXPECT_NE(run_trial(two_bodies(Shape::box(1, 1), Shape::box(1, 1), {})).stop, "");
}

}  // namespace
}  // namespace osculate::test::trials
