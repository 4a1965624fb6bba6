// The least gap of a motion and of a path, in the plane and in space.

#include "benchmarks/ring_mesh.hpp"
#include "ccd/rigid3d/motion/sag.hpp"
#include "support.hpp"

#include <osculate/clearance.hpp>

#include <random>

namespace osculate::test::least_gap {
namespace {

template <class Vector>
double distance_between(Vector a, Vector b) {
  return std::sqrt(dot(a - b, a - b));
}

/// `gap` is the true gap but for a few ulp, and `size` is the larger body's diameter.
template <class Vector>
void expect_gap(const ClosestApproach<Vector>& closest, double gap, double size) {
  ASSERT_EQ(closest.status, Status::miss) << closest.message;
  EXPECT_LE(closest.gap.lo, gap * (1 + 1e-15));
  EXPECT_GE(closest.gap.hi, gap * (1 - 1e-15));
  EXPECT_LE(closest.gap.hi - closest.gap.lo, 1e-9 * size);
}

using benchmark::ring_mesh;

/// Draws the same numbers with every standard library.
class Dice {
 public:
  double number(double most) { return most * (static_cast<double>(engine_()) / 0x1p31 - 1); }
  std::uint32_t below(std::uint32_t count) { return static_cast<std::uint32_t>(engine_() % count); }
  double radius() { return below(2) == 0 ? 0 : std::abs(number(0.3)); }
  Vec2 vec2(double most) { return {number(most), number(most)}; }
  Vec3 vec3(double most) { return {number(most), number(most), number(most)}; }

 private:
  std::mt19937 engine_{2024};
};

Body flat_body(Dice& dice, bool may_be_unbounded) {
  if (may_be_unbounded && dice.below(8) == 0)
    return {Shape::half_plane({1, -2}, {-1, -2}), {.angular_velocity = dice.number(0.5)}};
  std::vector<Part> parts(1 + dice.below(2));
  for (Part& part : parts) {
    const Vec2 centre = dice.vec2(0.4);
    const std::uint32_t count = 1 + dice.below(8);
    for (std::uint32_t i = 0; i < count; ++i) {
      const double angle = 2 * pi * i / count;
      part.vertices.push_back(centre + (0.6 + dice.number(0.4)) * Vec2{std::cos(angle), std::sin(angle)});
    }
    part.radius = dice.radius();
  }
  return {Shape(parts), {dice.vec2(2.5), dice.vec2(2), dice.vec2(2), dice.number(3), dice.number(12)}};
}

space::Body solid_body(Dice& dice, bool may_be_unbounded) {
  if (may_be_unbounded && dice.below(8) == 0)
    return {space::Shape::half_space({0, 0, 1}, -2), {.angular_velocity = dice.vec3(0.5)}};
  std::vector<space::Part> parts(1 + dice.below(2));
  for (space::Part& part : parts) {
    part.vertices.resize(1 + dice.below(7));
    for (Vec3& vertex : part.vertices) vertex = dice.vec3(0.8);
    part.radius = dice.radius();
  }
  return {dice.below(6) == 0 ? ring_mesh(0.7, 0.2, 6, 3) : space::Shape(parts),
          {dice.vec3(1.8),
           dice.vec3(2),
           dice.vec3(2),
           {1, dice.number(2), dice.number(2), dice.number(2)},
           dice.vec3(7)}};
}

/// The distance from a point of the world to a body. It is negative inside.
template <class AnyBody, class Vector>
double distance_to_body(Vector point, const AnyBody& body, double t) {
  return gap_at(AnyBody{{}, {.position = point}}, body, t).value.hi;
}

template <class AnyQuery, class Result>
void expect_free_by_its_gap(AnyQuery query, const Result& closest) {
  const double separation = query.settings.separation;
  EXPECT_LE(closest.gap.hi - closest.gap.lo, 3e-9);
  EXPECT_LE(gap_at(query.a, query.b, closest.t).value.lo, closest.gap.hi + separation + 1e-15);
  EXPECT_NEAR(distance_between(closest.points[0], closest.points[1]), closest.gap.hi + separation, 1e-10);
  for (int i = 0; i <= 100; ++i) {
    // A window of one instant has no search in time, and costs far less than the exact `gap_at` of space.
    const AnyQuery instant{query.a, query.b, {.window = {i / 100.0, i / 100.0}, .separation = separation}};
    EXPECT_GE(clearance(instant).gap.hi, closest.gap.lo);
  }
  query.settings.separation = separation + closest.gap.lo - 1e-15;
  EXPECT_EQ(time_of_impact(query).status, Status::miss);
  query.settings.separation = separation + closest.gap.hi + 1e-9;
  EXPECT_NE(time_of_impact(query).status, Status::miss);
}

template <class AnyQuery, class Draw>
void check_random_queries(int count, Draw draw) {
  Dice dice;
  int misses = 0;
  for (int i = 0; i < count; ++i) {
    SCOPED_TRACE(i);
    const AnyQuery query{
        draw(dice, i % 2 == 0), draw(dice, i % 2 == 1), {.separation = i % 3 == 0 ? 0.125 : 0}};
    const auto closest = clearance(query, i % 8 == 0 ? Method::spectral : Method::automatic);
    const auto impact = time_of_impact(query);
    ASSERT_EQ(closest.status, impact.status) << closest.message;
    EXPECT_LE(distance_to_body(closest.points[0], query.a, closest.t), 1e-12);
    EXPECT_LE(distance_to_body(closest.points[1], query.b, closest.t), 1e-12);
    if (closest.status == Status::miss) {
      ++misses;
      expect_free_by_its_gap(query, closest);
      continue;
    }
    EXPECT_EQ(closest.gap, Interval());
    EXPECT_NEAR(closest.t, impact.status == Status::hit ? impact.t.lo : 0, 2e-9);
    EXPECT_LE(distance_between(closest.points[0], closest.points[1]), query.settings.separation + 1e-12);
  }
  EXPECT_GT(misses, count / 4);
  EXPECT_GT(count - misses, count / 10);
}

TEST(Clearance, AgreesWithSeparationAndSamplesInThePlane) { check_random_queries<Query>(200, flat_body); }

TEST(Clearance, AgreesWithSeparationAndSamplesInSpace) { check_random_queries<space::Query>(40, solid_body); }

// The other body's points are followed in the owner's frame, along an axis that moves linearly there.
TEST(Clearance, NoHeightSagsFurtherThanItsBound) {
  namespace rigid3d = detail::rigid3d;
  Dice dice;
  // Many terms of the bound matter only where the others vanish.
  const auto rate = [&dice](double most) { return dice.below(2) == 0 ? Vec3{} : dice.vec3(most); };
  double tightest = 0;
  for (int i = 0; i < 3000; ++i) {
    std::array<space::Motion, 2> motions;
    for (space::Motion& motion : motions)
      motion = {rate(2), rate(2), rate(4), {1, dice.number(2), 0, 1}, rate(3), rate(1)};
    const rigid3d::RelativeMotion motion(rigid3d::ConstantSpin::of(motions[0]),
                                         rigid3d::ConstantSpin::of(motions[1]), {});
    const int owner = i % 2;
    const double end = std::ldexp(1.0, -(i % 5));
    const std::array<rigid3d::MotionBounds, 2> at{{{motion, {0, 0}}, {motion, {end, end}}}};
    const Vec3 first = rigid3d::unit(dice.vec3(1));
    const Vec3 last = rigid3d::unit(first + rate(0.5));
    const std::array point{rate(1)};
    const double sag = rigid3d::most_sag(motion, {at.data(), &at[1]},
                                         {at[0].to_world(owner, first), at[1].to_world(owner, last)}, owner,
                                         {{}, {}, point, 2});
    const auto height = [&](double s) {
      const Vec3 axis = point_at(motions[owner], (1 - s) * first + s * last, s * end) -
                        point_at(motions[owner], {}, s * end);
      return dot(axis,
                 point_at(motions[1 - owner], point[0], s * end) - point_at(motions[owner], {}, s * end));
    };
    for (const double s : {0.25, 0.5, 0.75})
      tightest = std::max(tightest, ((1 - s) * height(0) + s * height(1) - height(s)) / sag);
    ASSERT_LE(tightest, 1) << i;
  }
  EXPECT_GT(tightest, 0.9);
}

TEST(Clearance, ASpinningSquarePointsACornerAtTheGround) {
  const auto closest = clearance({ground(), square({.position = {0, 2}, .angular_velocity = 1})});
  expect_gap(closest, 2 - std::sqrt(2.0), 2);
  EXPECT_NEAR(closest.t, pi / 4, 1e-4);
  EXPECT_TRUE(near(closest.points[0], {0, 0}, 1e-4));
  EXPECT_FALSE(closest.body || closest.segment);
}

TEST(Clearance, FindsADipThatNoSampleSees) {
  // The point speeds along a flat wall, so nothing leads a descent to the one thin spike.
  const Shape wall({tile(-1, 101, -1, 0), {{{37, 0}, {37.001, 0}, {37, 0.5}}}});
  const auto closest = clearance({{wall}, dot_at({.position = {0, 1}, .velocity = {100, 0}})});
  expect_gap(closest, 0.5, 102);
  EXPECT_NEAR(closest.t, 0.37, 1e-5);
}

TEST(Clearance, AConstantGapIsCheapAndIsReportedAtTheStart) {
  const BudgetScope cheap({.work = 400'000});
  const auto expect_constant = [](const auto& closest, double gap, double size) {
    expect_gap(closest, gap, size);
    EXPECT_EQ(closest.t, 0);
  };
  const Motion spin{.angular_velocity = 20};
  expect_constant(clearance({square(), square({.position = {3, 0}})}), 1, 2);
  expect_constant(clearance({ground(), square({.position = {0, 2}, .velocity = {50, 0}})}), 1, 2);
  expect_constant(clearance({square(spin), square({.angular_velocity = 20, .centre = {3, 0}})}), 1, 2);
  expect_constant(clearance({{Shape::circle({}, 1)}, {Shape::circle({3, 0}, 1), spin}}), 1, 2);

  const space::Shape cube = space::Shape::box({1, 1, 1});
  const Vec3 tumble{3, 4, 12};
  expect_constant(space::clearance({{cube}, {cube, {.position = {3, 0, 0}}}}), 1, 2);
  expect_constant(space::clearance({{cube}, {cube, {.position = {3, 0, 0}, .velocity = {0, 1, 1}}}}), 1, 2);
  expect_constant(space::clearance({{cube, {.angular_velocity = tumble}},
                                    {cube, {.angular_velocity = tumble, .centre = {3, 0, 0}}}}),
                  1, 2);
  expect_constant(space::clearance({{space::Shape::segment({0, 0, -1}, {0, 0, 1}, 0.25)},
                                    {ring_mesh(1, 0.5, 12, 4), {.angular_velocity = {0, 0, 7}}}}),
                  0.5 * std::cos(pi / 12) - 0.25, 3);
}

TEST(Clearance, ManyMinimaAreCheap) {
  const BudgetScope cheap({.work = 400'000});
  const double rate = 2000 * pi;
  expect_gap(clearance({ground(), square({.position = {0, 2}, .angular_velocity = rate})}),
             2 - std::sqrt(2.0), 2);
  // Each of 4,000 minima is lower than the one before.
  const auto sinking =
      clearance({ground(), square({.position = {0, 3}, .velocity = {0, -1}, .angular_velocity = rate})});
  EXPECT_EQ(sinking.status, Status::miss) << sinking.message;
  EXPECT_NEAR(sinking.t, 1 - 1 / 8000.0, 1e-6);
}

TEST(Clearance, KeepsItsWidthAtAnyScaleAndFarAway) {
  for (const double size : {0x1p-200, 1.0, 0x1p200}) {
    for (const double gap : {0x1p-40, 1.0, 0x1p16}) {
      const Motion flat{.position = size * Vec2{-3, gap + 2}, .velocity = {7 * size, 0}};
      expect_gap(clearance({{Shape::box(size, size)}, {Shape::box(size, size), flat}}), gap * size, 2 * size);
      const space::Shape cube = space::Shape::box({size, size, size});
      const space::Motion solid{.position = size * Vec3{-3, gap + 2, 0}, .velocity = {7 * size, 0, 0}};
      expect_gap(space::clearance({{cube}, {cube, solid}}), gap * size, 2 * size);
    }
  }
  expect_gap(clearance({{}, dot_at({.position = {-1, 0.5}, .velocity = {3, 0}})}), 0.5, 0.5);
}

TEST(Clearance, WidensWhereNoDoubleIsNearTheTimeOfTheMinimum) {
  // The least gap is at t = 2^52 + 1/2, and the doubles there are whole numbers.
  const Body passing = dot_at({.position = {-0x1p52, 2}, .velocity = {1, 0}});
  const auto closest =
      clearance({{Shape::circle({0.5, 0}, 1)}, passing, {.window = {0x1p52 - 8, 0x1p52 + 8}}});
  EXPECT_TRUE(holds(closest.gap, 1));
  EXPECT_NEAR(closest.gap.hi, std::hypot(0.5, 2) - 1, 1e-12);
}

TEST(Clearance, AGrazeIsATouchWhateverTheSettingsAskFor) {
  const Body ball{Shape::circle({}, 1), {.position = {-1, 2}, .velocity = {4, 0}}};
  const auto closest = clearance({{Shape::circle({}, 1)}, ball, {.first = First::penetration, .slop = 0.5}});
  EXPECT_EQ(closest.status, Status::hit);
  EXPECT_NEAR(closest.t, 0.25, 1e-9);
  EXPECT_TRUE(near(closest.points[0], {0, 1}));
}

TEST(Clearance, BodiesThatOverlapShareAPoint) {
  const auto crossed = clearance({{Shape::segment({-5, 0}, {1, 0})}, {Shape::segment({0, -1}, {0, 7})}});
  EXPECT_EQ(crossed.status, Status::overlap);
  EXPECT_TRUE(near(crossed.points[0], {0, 0}) && near(crossed.points[1], {0, 0}));
  const auto inside = space::clearance({{ring_mesh(2, 1, 8, 4)}, {space::Shape::sphere({2, 0, 0}, 0.1)}});
  EXPECT_EQ(inside.status, Status::overlap);
  EXPECT_EQ(inside.points, (std::array<Vec3, 2>{{{2, 0, 0}, {2, 0, 0}}}));
}

TEST(Clearance, AListGivesItsNearestOrEarliestBody) {
  const Body runner = dot_at({.velocity = {10, 0}});
  std::vector<Body> others{square({.position = {2, 3}}), square({.position = {8, -1.5}}),
                           square({.position = {5, 4}})};
  expect_gap(clearance(runner, others), 0.5, 2);
  EXPECT_EQ(clearance(runner, others).body, 1);
  others.insert(others.end(),
                {square({.position = {9, 0}}), square({.position = {4, 0}}), square({.position = {6, 0}})});
  EXPECT_EQ(clearance(runner, others).body, 4);
  EXPECT_NEAR(clearance(runner, others).t, 0.3, 1e-9);
  EXPECT_TRUE(std::isinf(clearance(runner, {}).gap.lo));
}

TEST(PathClearance, IsTheLeastOfItsSegmentsOrTheFirstThatIsBlocked) {
  const Shape rod = Shape::box(0.5, 0.1);
  std::vector<Body> obstacles{{saw(10)}, square({.position = {10, 6}})};
  std::vector<Pose> poses;
  for (int i = 0; i <= 30; ++i) poses.push_back({{0.6 * i, 3 + std::sin(i)}, 0.7 * i});
  const auto free = path_clearance(rod, poses, obstacles, 0.125, {0.25, 0});
  Interval least{1e9, 1e9};
  for (std::size_t i = 0; i + 1 < poses.size(); ++i) {
    const Body moving{rod, sweep(poses[i], poses[i + 1], {0.25, 0})};
    for (std::size_t j = 0; j < obstacles.size(); ++j) {
      const Interval gap = clearance({moving, obstacles[j], {.separation = 0.125}}).gap;
      least = {std::min(least.lo, gap.lo), std::min(least.hi, gap.hi)};
      if (free.segment != i || free.body != j) continue;
      EXPECT_NEAR(gap_at(moving, obstacles[j], free.t).value.hi, free.gap.hi + 0.125, 1e-9);
    }
  }
  EXPECT_EQ(free.status, Status::miss);
  EXPECT_TRUE(free.gap.lo <= least.hi && least.lo <= free.gap.hi && free.gap.hi - free.gap.lo < 2e-8);

  poses[17].position = {10, 6};
  poses[25].position.y = 0;
  const auto blocked = path_clearance(rod, poses, obstacles);
  EXPECT_EQ(std::tuple(blocked.status, blocked.segment, blocked.body), std::tuple(Status::hit, 16U, 1U));
  expect_gap(path_clearance(rod, std::array{Pose{{10, 4}}}, obstacles), 0.9, 20);
}

TEST(PathClearance, ChecksTheLastPoseThoughItsSweepFallsShort) {
  const std::array poses{Pose{{-1.2, 0}}, Pose{{std::nextafter(-0.1, 0.0), 0}}};
  const std::array wall{Body{Shape::box(0.1, 1)}};
  ASSERT_EQ(time_of_impact({{Shape(), sweep(poses[0], poses[1])}, wall[0]}).status, Status::miss);
  const auto closest = path_clearance(Shape(), poses, wall);
  EXPECT_EQ(std::tuple(closest.status, closest.segment, closest.t), std::tuple(Status::hit, 0U, 1.0));
}

TEST(Clearance, RollersThatSpinFastAreWithinTheBudget) {
  const space::Shape roller = space::Shape::segment({-1, 0, 0}, {1, 0, 0}, 0.25);
  const space::Body crank{space::Shape::sphere({0, 1, 0}, 0.25), {.angular_velocity = {300, 0, 0}}};
  const BudgetScope scope({.work = 5'000'000});
  for (const space::Body& a : {space::Body{roller, crank.motion}, crank}) {
    space::Body b = a;
    b.motion.position = {0, 0, 1};
    const auto closest = space::clearance({a, b});
    EXPECT_TRUE(closest.status == Status::miss && holds(closest.gap, 0.5)) << closest.message;
  }
}

TEST(PathClearance, NamesWhatItRefuses) {
  const space::Shape ball = space::Shape::sphere({}, 1);
  std::vector<space::Body> obstacles(2, {ball, {.position = {5, 0, 0}}});
  std::vector<space::Pose> poses(4);
  EXPECT_EQ(path_clearance(ball, {}, obstacles).message, "the path has no poses");
  EXPECT_EQ(path_clearance(ball, poses, obstacles, -1).message, "the separation is negative");
  {
    const BudgetScope tiny({.work = 10});
    EXPECT_EQ(path_clearance(ball, poses, obstacles).message, "the query needs more than 10 units of work");
  }
  poses[3].orientation = {0, 0, 0, 0};
  const auto bad_pose = path_clearance(ball, poses, obstacles);
  EXPECT_EQ(std::tuple(bad_pose.status, bad_pose.segment), std::tuple(Status::error, 2U));
  EXPECT_NE(bad_pose.message.find("zero quaternion"), std::string::npos);
  obstacles[1].motion.angular_velocity = {0, 0, 1};
  EXPECT_EQ(path_clearance(ball, poses, obstacles).message,
            "obstacle 1 moves, and the obstacles of a path must stand still");
}

}  // namespace
}  // namespace osculate::test::least_gap
