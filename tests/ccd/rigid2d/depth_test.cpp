// The depth of whole bodies, and the slop that is measured by it.

#include "support.hpp"

namespace osculate::test {
namespace {

Settings sinking_by(double slop, Interval window = {0, 1}) {
  return {.window = window, .first = First::penetration, .slop = slop};
}

/// A floor below y = 0, with a seam at x = 0.
Body two_tiles() { return {Shape({tile(-9, 0, -9, 0), tile(0, 9, -9, 0)})}; }
/// A floor below y = 0, and a wall to the right of x = 0.
Body floor_and_wall() { return {Shape({tile(-9, 9, -9, 0), tile(0, 9, 0, 9)})}; }
/// Two blocks below y = 0, to each side of x = 0.
Body slot(double half_width) {
  return {Shape({tile(-20, -half_width, -20, 0), tile(half_width, 20, -20, 0)})};
}

testing::AssertionResult gets_out(const Impact& impact, double depth, Vec2 normal) {
  if (impact.status != Status::overlap) return testing::AssertionFailure() << name(impact.status);
  if (std::abs(impact.depth - depth) > 1e-15 * depth)
    return testing::AssertionFailure() << "the depth is " << testing::PrintToString(impact.depth);
  return near(impact.normal, normal);
}

TEST(MinimumTranslation, CrossesSeams) {
  const Body ell{Shape::polygon({{0, 0}, {4, 0}, {4, 2}, {2, 2}, {2, 4}, {0, 4}})};
  const Vec2 diagonal{std::sqrt(0.5), std::sqrt(0.5)};
  EXPECT_TRUE(gets_out(solve(ell, dot_at({.position = {1.25, 1.25}})), 0.75 * std::sqrt(2), diagonal));
  EXPECT_TRUE(gets_out(solve(dot_at({.position = {1.25, 1.25}}), ell), 0.75 * std::sqrt(2), -diagonal));
  EXPECT_EQ(solve(two_tiles(), square({.position = {0.5, -2}})).depth, 3);
  EXPECT_TRUE(gets_out(solve(two_tiles(), {Shape::segment({0, -3}, {0, -1})}), 3, {0, 1}));
  EXPECT_TRUE(
      gets_out(solve(two_tiles(), {Shape::circle({0, -2}, 0.5)}, {.separation = 0.25}), 2.75, {0, 1}));
}

TEST(MinimumTranslation, EndsInAWedgeOfFacesOrOfArcs) {
  EXPECT_TRUE(gets_out(solve(floor_and_wall(), square({.position = {-0.5, 0.625}})), 0.625, {-0.8, 0.6}));
  const Body discs{Shape({Part{{{-3, 0}}, 5}, Part{{{3, 0}}, 5}})};
  EXPECT_TRUE(gets_out(solve(discs, dot_at({.position = {0, 1}})), 3, {0, 1}));
  const Body mound{Shape({Part{{{1, 0}, {0, 0}}, 0, true}, Part{{{0, -3}}, 5}})};
  EXPECT_TRUE(gets_out(solve(mound, dot_at({.position = {3.625, -0.5}})), 0.625, {0.6, 0.8}));
}

TEST(MinimumTranslation, TakesAnExactFitAsFree) {
  const Body peg = square({.position = {0.25, -4}});
  EXPECT_TRUE(gets_out(solve(slot(1), peg), 0.25, {-1, 0}));
  EXPECT_TRUE(gets_out(solve(slot(1 - 0x1p-53), peg), 5, {0, 1}));
  EXPECT_TRUE(gets_out(solve(slot(1), {Shape::segment({-1, 0}, {1, 0}), peg.motion}), 0.25, {-1, 0}));
  EXPECT_TRUE(gets_out(solve(slot(1), {Shape::circle({}, 1), peg.motion}), 0.25, {-1, 0}));
  // Only the inputs are rational here.
  const Vec2 across{std::cos(0.5), std::sin(0.5)};
  const Impact turned = solve({slot(1).shape, {.angle = 0.5}}, square({.position = {2, -4}, .angle = 0.5}));
  EXPECT_NEAR(turned.depth, 4 * across.y - 2 * across.x, 1e-15);
  EXPECT_TRUE(near(turned.normal, across));
}

TEST(MinimumTranslation, IsResolvedFarBelowRounding) {
  EXPECT_EQ(solve(two_tiles(), square({.position = {0, 1}}), {.separation = 1e-200}).depth, 1e-200);
  EXPECT_TRUE(gets_out(solve(two_tiles(), square({.position = {0, 1}, .angle = 1e-100})), 1e-100, {0, 1}));
  EXPECT_TRUE(gets_out(solve(floor_and_wall(), square({.position = {-1, 1}}), {.separation = 1e-200}),
                       std::sqrt(2) * 1e-200, {-std::sqrt(0.5), std::sqrt(0.5)}));
}

TEST(MinimumTranslation, IsThatOfTheDeepestPiecesWhereNothingFreesTheBodies) {
  const Body corridor{Shape({Part{{{1, 0}, {0, 0}}, 0, true}, Part{{{0, 1.5}, {1, 1.5}}, 0, true}})};
  EXPECT_TRUE(gets_out(solve(corridor, square({.position = {0, 0.625}})), 0.375, {0, 1}));
  const Body sinking = square({.position = {0, 0.625}, .velocity = {0, -1}});
  EXPECT_TRUE(is_hit(solve(corridor, sinking, sinking_by(0.25)), 0.25, "entering 1 -1 edge-edge"));
}

TEST(MinimumTranslation, CostsLittleInALargeLevel) {
  std::vector<Part> tiles;
  tiles.reserve(50'000);
  for (int i = 0; i < 50'000; ++i) tiles.push_back(tile(i, i + 1, -1, 0));
  Trace trace;
  const Impact impact = trace_impact({{Shape(tiles)}, square({.position = {7000.5, 1 - 0x1p-13}})}, trace);
  EXPECT_TRUE(gets_out(impact, 0x1p-13, {0, 1}));
  EXPECT_LT(trace.work, 5000U);
}

TEST(MinimumTranslation, StillFreesABodyThatIsTooDeepToSearch) {
  std::vector<Part> tiles;
  for (int x = 0; x < 100; ++x) {
    for (int y = 0; y < 100; ++y) tiles.push_back(tile(x, x + 1, y, y + 1));
  }
  const Impact impact = time_of_impact({{Shape(tiles)}, dot_at({.position = {45.25, 49.5}})});
  EXPECT_GE(impact.depth, 45.25);
  EXPECT_NEAR(impact.depth, 45.25, 1e-3);
  EXPECT_TRUE(near(impact.normal, {-1, 0}, 1e-2));
}

TEST(MinimumTranslation, IsTheGapOfBodiesThatPenetrate) {
  const GapSample sample = gap_at(floor_and_wall(), square({.position = {-0.5, 0.625}}), 0);
  EXPECT_TRUE(holds(sample.value, -0.625) && sample.value.hi - sample.value.lo < 1e-15);
  EXPECT_TRUE(near(sample.normal, {-0.8, 0.6}));
}

TEST(WholeSlop, AddsUpTheDepthsInAWedge) {
  const Body box = square({.position = {-1, 1}, .velocity = {4, -3}});
  const Impact impact = solve(floor_and_wall(), box, sinking_by(0.625));
  EXPECT_TRUE(is_hit(impact, 0.125, "entering 1 -1 edge-edge"));
  EXPECT_TRUE(near(impact.normal, {-1, 0}));
  EXPECT_TRUE(near(impact.point, {0.25, 0.8125}));
  EXPECT_TRUE(impact.t_safe < 0.125 && impact.t_safe > 0.125 - 1e-9);
  // A list of bodies has a safe time of its own.
  const std::vector<Body> level{floor_and_wall(), square({.position = {-4, 4}})};
  EXPECT_NEAR(first_impact(box, level, sinking_by(0.625)).t_safe, 0.125, 1e-9);

  Settings tight = sinking_by(0.5);
  tight.tolerance = 0;
  const Interval t = solve(floor_and_wall(), box, tight).t;
  EXPECT_TRUE(holds(t, 0.1) && t.hi - t.lo <= 0x1p-54);
}

TEST(WholeSlop, FollowsANarrowWedge) {
  // The walls are x = ±y/8. The point keeps to the side of the tip, so it can get out only through the tip.
  const Body notch{Shape::polygon({{0, 0}, {-1, 8}, {-9, 8}, {-9, -9}, {9, -9}, {9, 8}, {1, 8}})};
  const Body point = dot_at({.position = {0, -0.5}, .velocity = {0.75, -0.5}});
  EXPECT_TRUE(is_hit(solve(notch, point, sinking_by(0.75, {0, 2})), 1, "entering 1 -1 vertex-vertex"));
}

TEST(WholeSlop, CountsFromTheWholeDepthAtTheStart) {
  const Body leaving = square({.position = {0.5, -2}, .velocity = {-3, 1}});
  EXPECT_EQ(solve(two_tiles(), leaving, sinking_by(1e-9)).status, Status::miss);
  const Body sinking = square({.position = {0.5, -2}, .velocity = {1, -1}});
  EXPECT_TRUE(is_hit(solve(two_tiles(), sinking, sinking_by(0.25)), 0.25, "entering 1 -1 edge-edge"));
}

TEST(WholeSlop, IsTheSameForAMirrorImage) {
  for (const double way : {1.0, -1.0}) {
    const auto mirrored = [way](std::vector<Vec2> vertices) {
      for (Vec2& vertex : vertices) vertex.x *= way;
      return Shape::polygon(std::move(vertices));
    };
    const Body a{mirrored({{2, 0}, {2, 2}, {0, 1}, {-3, 3}, {-2, 0}, {-1, -1}, {0, -3}, {1, -1}})};
    const Body b{mirrored({{-2, 2}, {1, 0}, {-1, -2}}), {.position = {way, 0}, .velocity = {way, 1}}};
    EXPECT_EQ(solve(a, b, sinking_by(0.5, {0, 4})).status, Status::miss);
  }
}

TEST(WholeSlop, StopsWhereAPocketCloses) {
  // No corner gets deeper into a wall than 0.06, but the plank no longer fits between them.
  const Body plank{Shape::box(1, 0.5), {.position = {0, -8}, .angular_velocity = 1}};
  const Impact impact = solve(slot(1.0625), plank, sinking_by(0.5));
  EXPECT_NEAR(impact.t.lo, std::atan(0.5) - std::acos(1.0625 / std::sqrt(1.25)), 1e-12);
  EXPECT_FALSE(impact.depth_bound);
}

TEST(WholeSlop, LetsAPegSlideInASlotOfItsOwnWidth) {
  const Body peg = square({.position = {0, -4}, .velocity = {0.5, -3}, .acceleration = {0, -2}});
  EXPECT_TRUE(is_hit(solve(slot(1), peg, sinking_by(0.25)), 0.5, "entering 1 -1 edge-edge"));
  EXPECT_EQ(solve(slot(1), peg, sinking_by(0.75)).status, Status::miss);
}

TEST(WholeSlop, PassesAGrazeOfTheThresholdAndHitsAtTheWindowsEnd) {
  const Body dipping = square({.position = {0, 1}, .velocity = {1, -1}, .acceleration = {0, 2}});
  const Impact graze = solve(two_tiles(), dipping, sinking_by(0.25));
  EXPECT_TRUE(graze.status == Status::miss && !graze.depth_bound);
  EXPECT_EQ(solve(two_tiles(), dipping, sinking_by(0.25 - 0x1p-55)).status, Status::hit);
  const Body falling = square({.position = {0, 1}, .velocity = {0, -1}});
  EXPECT_TRUE(
      is_hit(solve(two_tiles(), falling, sinking_by(0.25, {0, 0.25})), 0.25, "entering 1 -1 edge-edge"));
  EXPECT_EQ(solve(two_tiles(), falling, sinking_by(0.25, {0, 0.25 - 0x1p-55})).status, Status::miss);
}

TEST(WholeSlop, KeepsTheOrderOfATangency) {
  // The depth is 1/8 + t - sin t.
  const Body screw{Shape::point({1, 0}),
                   {.position = {0, -0.125}, .velocity = {0, -1}, .angular_velocity = 1}};
  EXPECT_TRUE(is_hit(solve(two_tiles(), screw, sinking_by(0.125, {-1, 1})), 0, "entering 3 -1 vertex-edge"));
}

TEST(WholeSlop, MayBeFarBelowRounding) {
  const Impact impact =
      solve(two_tiles(), square({.position = {0, 1}, .velocity = {0, -1}}), sinking_by(1e-200));
  EXPECT_TRUE(is_hit(impact, 1e-200, "entering 1 -1 edge-edge") && impact.t.lo > 0);
}

}  // namespace
}  // namespace osculate::test
