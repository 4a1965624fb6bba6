#include "support.hpp"

namespace osculate::test {
namespace {

/// The height of a point above y = 0.
LinePointGap height(Vec2 point, const Motion& motion, double radius = 0) {
  return {{7, 0}, {-1, 0}, {}, point, motion, radius};
}

testing::AssertionResult tightly_holds(Interval x, double value) {
  if (x.hi - x.lo > 1e-10 * std::max(1.0, std::abs(value)))
    return testing::AssertionFailure() << x << " is too wide";
  return holds(x, value);
}

TEST(LinePointGap, HasDerivativesOfAnyOrder) {
  const LinePointGap gap = height(
      {3, 0}, {.position = {0, 5}, .velocity = {9, -1}, .acceleration = {0, 4}, .angular_velocity = 2}, 0.5);
  const double t = 0.25;
  EXPECT_TRUE(tightly_holds(gap.derivative(0, t), 4.5 - t + 2 * t * t + 3 * std::sin(2 * t)));
  EXPECT_TRUE(tightly_holds(gap.derivative(1, t), -1 + 4 * t + 6 * std::cos(2 * t)));
  EXPECT_TRUE(tightly_holds(gap.derivative(2, t), 4 - 12 * std::sin(2 * t)));
  EXPECT_TRUE(tightly_holds(gap.derivative(41, t), 3 * 0x1p41 * std::cos(2 * t)));
  EXPECT_GE(gap.bound(41, {0, 1}), 3 * 0x1p41);
}

TEST(LinePointGap, FollowsATurningLine) {
  const LinePointGap gap({1, 0}, {-1, 0}, {.angular_velocity = 1}, {0, 0}, {.velocity = {0, 1}});  // t cos t
  EXPECT_TRUE(tightly_holds(gap.derivative(3, 2), 2 * std::sin(2) - 3 * std::cos(2)));
}

TEST(LinePointGap, StaysTightAtHugeAngles) {
  EXPECT_TRUE(
      tightly_holds(height({1, 0}, {.angular_velocity = 1}).derivative(0, 1e22), -0.8522008497671888));
}

TEST(LinePointGap, ClassifiesByTheFirstDerivativeThatIsNotZero) {
  const LinePointGap screw = height({1, 0}, {.velocity = {0, -1}, .angular_velocity = 1});
  EXPECT_EQ(screw.classify(0), (LeadingTerm{3, -1}));
  EXPECT_EQ(screw.classify(1e-200), (LeadingTerm{0, -1}));
  EXPECT_EQ(screw.classify(-1e-200), (LeadingTerm{0, 1}));
  const LinePointGap slide = height({0, 0}, {.velocity = {3, 0}, .angular_velocity = 1});
  EXPECT_EQ(slide.classify(0.7), (LeadingTerm{0, 0}));
  EXPECT_FALSE(slide.roots({0, 1}));
}

TEST(LinePointGap, ListsRootsAtBothEndsOfTheWindow) {
  const std::vector<GapRoot> roots =
      height({0, 0}, {.velocity = {0, 1}, .acceleration = {0, -2}}).roots({0, 1}).value();
  ASSERT_EQ(roots.size(), 2U);
  EXPECT_TRUE(roots[0].t == (Interval{0, 0}) && roots[0].term == (LeadingTerm{1, 1}));
  EXPECT_TRUE(roots[1].t == (Interval{1, 1}) && roots[1].term == (LeadingTerm{1, -1}));
}

TEST(LinePointGap, IsIsolatedOverAnyLengthOfTimeWhenItIsAPolynomial) {
  const std::vector<RootBracket> roots =
      isolate_roots(height({}, {.position = {0, 1}, .velocity = {0, -1}}), {0, 1e60});
  ASSERT_EQ(roots.size(), 1U);
  EXPECT_TRUE(roots[0].simple && tightly_holds(roots[0].x, 1));
}

TEST(LinePointGap, RefusesBadArguments) {
  EXPECT_THROW(LinePointGap({1, 1}, {1, 1}, {}, {}, {}), Error);
  EXPECT_THROW(height({NAN, 0}, {}), Error);
  EXPECT_THROW((void)height({}, {}).derivative(-1, 0), Error);
  EXPECT_THROW((void)height({}, {}).roots({1, 0}), Error);
}

TEST(GapAt, MeasuresAPointFromASegmentsSideAndEnd) {
  const Body segment{Shape::segment({0, 0}, {2, 0})};
  const Body point = dot_at({.position = {1, -4}, .velocity = {4, 0}});
  const GapSample beside = gap_at(segment, point, 0, 1);
  EXPECT_TRUE(tightly_holds(beside.value, 4) && tightly_holds(beside.derivatives[1], 0));
  EXPECT_TRUE(near(beside.normal, {0, -1}));
  EXPECT_EQ(beside.a, (Feature{0, Feature::Kind::edge, 0}));
  // The distance is √(x² + 16), at x = 3.
  const GapSample beyond = gap_at(segment, point, 1, 3);
  EXPECT_EQ(beyond.a, (Feature{0, Feature::Kind::vertex, 1}));
  EXPECT_TRUE(tightly_holds(beyond.derivatives[0], 5));
  EXPECT_TRUE(tightly_holds(beyond.derivatives[1], 4 * 0.6));
  EXPECT_TRUE(tightly_holds(beyond.derivatives[2], 16 * 16 / 125.0));
  EXPECT_TRUE(tightly_holds(beyond.derivatives[3], 64 * -144 / 3125.0));
}

TEST(GapAt, IsNegativeInsideAPolygon) {
  const GapSample inside = gap_at(square(), dot_at({.position = {0.75, 0.1}}), 0);
  EXPECT_TRUE(tightly_holds(inside.value, -0.25));
  EXPECT_TRUE(near(inside.normal, {1, 0}));
}

TEST(GapAt, MeasuresPolygonsConvexOrNot) {
  const GapSample corner =
      gap_at(square({.angle = pi / 4}), {Shape::polygon(tile(3, 5, -1, 1).vertices, 0.5)}, 0);
  EXPECT_TRUE(tightly_holds(corner.value, 2.5 - std::sqrt(2)));
  EXPECT_TRUE(corner.a == (Feature{0, Feature::Kind::vertex, 1}) &&
              corner.b == (Feature{0, Feature::Kind::edge, 3}));
  EXPECT_TRUE(tightly_holds(gap_at({saw(10)}, dot_at({.position = {4, 0.5}}), 0).value, std::sqrt(0.125)));
  EXPECT_THROW((void)gap_at(ground(), ground(), 0), Error);
}

}  // namespace
}  // namespace osculate::test
