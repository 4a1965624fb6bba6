#include "support.hpp"

namespace osculate::test {
namespace {

std::string refusal(const Body& a, const Body& b, const Settings& settings = {}) {
  const Impact impact = solve(a, b, settings);
  EXPECT_EQ(impact.status, Status::error);
  EXPECT_EQ(find_events({a, b, settings}).error, impact.message);
  return impact.message;
}

TEST(Refusal, NamesTheCause) {
  const Body far = square({.position = {0, 9}});
  EXPECT_TRUE(contains(refusal(ground(), ground()), "half-plane"));
  EXPECT_TRUE(contains(refusal(ground(), far, {.window = {1, 0}}), "reversed"));
  EXPECT_TRUE(contains(refusal(ground(), far, {.window = {0, NAN}}), "window is not a finite"));
  EXPECT_TRUE(contains(refusal(ground(), far, {.separation = -1}), "separation is negative"));
  EXPECT_TRUE(contains(refusal(ground(), far, {.slop = NAN}), "slop is not a finite"));
  EXPECT_TRUE(contains(refusal(ground(), far, {.tolerance = -1}), "tolerance is negative"));
  EXPECT_TRUE(contains(refusal(square({.velocity = {INFINITY, 0}}), far), "a: velocity is not a finite"));
  EXPECT_TRUE(contains(refusal(ground(), square({.position = {0, 9}, .angular_velocity = 1e6})),
                       "b: the spin is beyond"));
  EXPECT_TRUE(contains(refusal(ground(), square({.velocity = {1e60, 0}}), {.window = {0, 1e60}}),
                       "distance travelled"));
}

TEST(Size, TenThousandTurnsEndInAHit) {
  const Body sinking = square(
      {.position = {0, std::sqrt(2) + 0.999e-3}, .velocity = {0, -1e-3}, .angular_velocity = 20'000 * pi});
  const Impact impact = solve(ground(), sinking);
  EXPECT_EQ(labels(impact), "entering 1 -1 vertex-edge");
  EXPECT_NEAR(impact.t.lo, 0.9990125, 1e-8);
}

TEST(Size, SlidingFarAlongAHalfPlaneCostsNothing) {
  EXPECT_EQ(solve(ground(), square({.position = {0, 1}, .velocity = {1e17, 0}}), penetration).status,
            Status::miss);
}

TEST(Size, LargeBodiesPassThroughEachOtherInTwoEvents) {
  const Shape disc = regular(10'000, 1);
  const Timeline timeline =
      find_events({{disc, {.angle = 0.1}}, {disc, {.position = {3, 0.1}, .velocity = {-6, 0}}}});
  EXPECT_EQ(timeline.error, std::nullopt);
  EXPECT_EQ(timeline.events.size(), 2U);
}

TEST(Size, CurvedOutlinesMeetCornerToCorner) {
  std::vector<Vec2> hourglass;
  for (const double side : {1.0, -1.0}) {
    for (int i = -256; i <= 256; ++i) hourglass.push_back(side * Vec2{0.75 + i * i * 0x1p-18, i * 0x1p-8});
  }
  const Shape shape = Shape::polygon(hourglass);
  EXPECT_TRUE(is_hit(solve({shape}, {shape, {.position = {0, 3}, .velocity = {0, -4}}}), 0.25,
                     "entering 1 -1 edge-edge"));
}

TEST(Size, EveryEventOfManyTurnsIsListed) {
  const Timeline timeline =
      find_events({ground(), square({.position = {0, 1.2}, .angular_velocity = 1000 * pi})});
  EXPECT_EQ(timeline.events.size(), 4000U);
}

TEST(Size, AHundredThousandVerticesConvexOrNot) {
  const Shape disc = regular(100'000, 1);
  const Impact discs =
      solve({disc, {.angle = 0.1}}, {disc, {.position = {3, 0}, .velocity = {-2, 0}, .angular_velocity = 1}});
  EXPECT_NEAR(discs.t.lo, 0.5, 1e-8);
  EXPECT_NEAR(solve({disc}, {disc, {.position = {1, 1}}}).depth, 2 - std::sqrt(2), 1e-8);
  const Impact valley = solve({saw(50'000)}, dot_at({.position = {70'000.5, 2}, .velocity = {0, -2}}));
  EXPECT_TRUE(is_hit(valley, 0.75, "entering 1 -1 vertex-edge"));
}

}  // namespace
}  // namespace osculate::test
