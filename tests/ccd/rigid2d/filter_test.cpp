#include "ccd/rigid2d/advance/filter.hpp"
#include "ccd/rigid2d/advance/adapter.hpp"
#include "support.hpp"

namespace osculate::test {
namespace {

using namespace detail;

Verdict filter(const Body& a, const Body& b, const Settings& settings = {}) {
  Task task{};
  EXPECT_TRUE(make_task(a, b, settings, task));
  Verdict verdict{};
  run_portably(task, verdict);
  return verdict;
}

TEST(Filter, SettlesAPlainHit) {
  // The lowest corner is at 1.25 - sin t - cos t.
  const Verdict verdict = filter(ground(), square({.position = {0, 1.25}, .angular_velocity = 1}));
  ASSERT_EQ(verdict.outcome, Outcome::hit);
  EXPECT_TRUE(holds({verdict.lo, verdict.hi}, std::asin(1.25 / std::sqrt(2)) - pi / 4));
  EXPECT_LE(verdict.hi - verdict.lo, 1e-9);
  EXPECT_TRUE(verdict.contacts[0].site[0].on_face && verdict.contacts[0].site[1].index == 0);
  EXPECT_NEAR(verdict.contacts[0].point.y, 0, 1e-9);
}

TEST(Filter, ProvesAMissOverManyTurns) {
  EXPECT_EQ(filter(ground(), square({.position = {0, 1.4143}, .angular_velocity = 500})).outcome,
            Outcome::miss);
}

TEST(Filter, HandsOnAGrazeWithTheTimeThatItCleared) {
  const Verdict verdict =
      filter(ground(), dot_at({.position = {0, 1}, .velocity = {0, -4}, .acceleration = {0, 8}}));
  EXPECT_EQ(verdict.outcome, Outcome::undecided);
  EXPECT_TRUE(0.49 < verdict.lo && verdict.lo < 0.5) << verdict.lo;
}

TEST(Filter, DoesNotLabelSharpCornersOrFacesThatAreOnlyNearlyParallel) {
  const Body tilted = square({.position = {0, 2}, .velocity = {0, -3}, .angle = 1e-30});
  EXPECT_EQ(filter(ground(), tilted).outcome, Outcome::undecided);
  EXPECT_EQ(filter(square(), dot_at({.position = {1, 2}, .velocity = {0, -3}})).outcome, Outcome::undecided);
}

TEST(Filter, SettlesARoundedCorner) {
  const Body ball{Shape::circle({}, 0.5),
                  {.position = {1.3, 3}, .velocity = {0, -2}, .angular_velocity = 900}};
  const Verdict verdict = filter(square(), ball);
  ASSERT_EQ(verdict.outcome, Outcome::hit);
  EXPECT_TRUE(holds({verdict.lo, verdict.hi}, 0.8));
  EXPECT_TRUE(!verdict.contacts[0].site[0].on_face && verdict.contacts[0].site[0].index == 2);
  EXPECT_TRUE(near(verdict.normal, {0.6, 0.8}));
}

TEST(Filter, ClearsNothingOutsideItsRange) {
  for (const Motion& motion :
       {Motion{.position = {0, 1e40}}, Motion{.position = {0, 5}, .angle = 1e9}, Motion{.position = {0, NAN}},
        Motion{.position = {0, 5}, .centre = {NAN, 0}}}) {
    const Verdict verdict = filter(ground(), square(motion));
    EXPECT_TRUE(verdict.outcome == Outcome::undecided && verdict.lo == 0);
  }
}

TEST(Filter, LetsASlopSlide) {
  const Body box = square({.position = {0, 1}, .velocity = {5, 0}});
  EXPECT_EQ(filter(ground(), box, {.first = First::penetration, .slop = 1e-9}).outcome, Outcome::miss);
}

/// The answer, which must come from the filter and agree with the spectral method.
Impact by_filter(const Body& a, const Body& b, const Settings& settings = {}) {
  Impact impact = solve(a, b, settings);
  EXPECT_EQ(impact.stage, Stage::filter);
  return impact;
}

TEST(Filter, LandsABoxFlatOnALedgeAndOnItsTwin) {
  const Impact ledge = by_filter(square(), square({.position = {1.5, 3}, .velocity = {0, -4}}));
  EXPECT_TRUE(is_hit(ledge, 0.25, "entering 1 -1 edge-edge") && near(ledge.point, {0.75, 1}));
  const Impact twin = by_filter(square(), square({.position = {0, 3}, .velocity = {0, -4}}));
  ASSERT_EQ(twin.contacts.size(), 2U);
  EXPECT_TRUE((twin.contacts[0].a == Feature{0, Feature::Kind::vertex, 2}) &&
              (twin.contacts[0].b == Feature{0, Feature::Kind::vertex, 1}));
}

TEST(Filter, CountsASlopFromWhereABodyStarts) {
  const Settings slop{.first = First::penetration, .slop = 0.125};
  for (const auto& [height, time] : {std::pair{2.5, 0.625}, {2.0, 0.125}, {1.75, 0.125}}) {
    EXPECT_TRUE(is_hit(by_filter(square(), square({.position = {0.5, height}, .velocity = {0, -1}}), slop),
                       time, "entering 1 -1 edge-edge"));
  }
}

TEST(Filter, MeasuresAnOverlapToTheLastBit) {
  EXPECT_EQ(by_filter(square(), square({.position = {0.5, 1.75}})).depth, 0.25);
  EXPECT_EQ(by_filter(square(), square({.position = {0.5, 1.75}}), {.window = {0, 0}}).depth, 0.25);
  EXPECT_EQ(by_filter({Shape::circle({}, 4)}, {Shape::circle({3, 4}, 2)}).depth, 1);
  // sin 1 + cos 1 - 1.375 is 0.00677329067603622405...
  EXPECT_DOUBLE_EQ(by_filter(ground(), square({.position = {0, 1.375}, .angle = 1})).depth,
                   0.00677329067603622405);
}

TEST(Filter, BracketsAHitFarFromTheOriginAndStopsShortOfIt) {
  const Impact impact =
      by_filter(square({.position = {1e9, 1e9}}), dot_at({.position = {1e9, 1e9 + 2}, .velocity = {0, -4}}));
  EXPECT_TRUE(is_hit(impact, 0.25, "entering 1 -1 vertex-edge"));
  EXPECT_TRUE(0.25 - 1e-5 < impact.t_safe && impact.t_safe < 0.25 - 1e-7) << impact.t_safe;
}

TEST(Filter, TakesHullsOfAnySizeAndOutlines) {
  const Body falling = dot_at({.position = {0.001, 3}, .velocity = {0, -4}});
  for (const int sides : {64, 1024, 5000})
    EXPECT_NEAR(by_filter({regular(sides, 1), {.angular_velocity = 3}}, falling).t.lo, 0.5, 1e-3);
  const Impact valley = by_filter({saw(50)}, dot_at({.position = {40.25, 0.75}, .velocity = {0, -1}}));
  EXPECT_TRUE(is_hit(valley, 0.5, "entering 1 -1 vertex-edge") && valley.contacts[0].a.index == 61);
}

TEST(Filter, CopesWithSliversAndWithFacesOfNoLength) {
  const Body sliver{Shape::polygon({{0.9, 0.3}, {1.8, 0.6}, {8.1, 2.7}}),
                    {.position = {0, 1}, .velocity = {0, -2}}};
  EXPECT_NEAR(solve({Shape::half_plane({9, 3}, {0, 0})}, sliver).t.lo, 0.5, 1e-9);
  EXPECT_EQ(solve({Shape::half_plane({1e-170, 0}, {0, 0})}, {Shape::point({0, -0.3})}).depth, 0.3);
  EXPECT_EQ(
      solve(square(), dot_at({.position = {5, 0}, .angular_velocity = 1e200}), {.window = {0, 0}}).status,
      Status::error);
}

TEST(Filter, DoesNotTakeContainmentOrCrossedBarsForAMiss) {
  EXPECT_EQ(solve({saw(5)}, dot_at({.position = {5, -0.5}})).status, Status::overlap);
  const Body bars{Shape({tile(-9, 9, -0.1, 0.1), tile(-9, 9, 5, 6)})};
  EXPECT_EQ(solve(bars, {Shape::box(0.1, 2)}).status, Status::overlap);
  EXPECT_EQ(solve({Shape::box(30, 30)}, bars).status, Status::overlap);
  const Body leaving{Shape::circle({}, 0.5), {.position = {0, 0.5}, .velocity = {0, 3}}};
  EXPECT_EQ(solve(bars, leaving).status, Status::overlap);
}

}  // namespace
}  // namespace osculate::test
