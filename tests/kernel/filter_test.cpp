#include "kernel/filter.hpp"
#include "contact/filtered.hpp"
#include "support.hpp"

namespace osculate::test {
namespace {

using namespace detail;

Verdict filter(const Body& a, const Body& b, const Settings& settings = {}) {
  Task task{};
  EXPECT_TRUE(make_task(a, b, settings, task));
  return run_filter(task);
}

TEST(Filter, SettlesAPlainHit) {
  // The lowest corner is at 1.25 - sin t - cos t.
  const Verdict verdict = filter(ground(), square({.position = {0, 1.25}, .angular_velocity = 1}));
  ASSERT_EQ(verdict.outcome, Outcome::hit);
  EXPECT_TRUE(holds({verdict.lo, verdict.hi}, std::asin(1.25 / std::sqrt(2)) - pi / 4));
  EXPECT_LE(verdict.hi - verdict.lo, 1e-9);
  EXPECT_TRUE(verdict.owner == 0 && verdict.vertex == 0);
  EXPECT_NEAR(verdict.vertex_y, 0, 1e-9);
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

TEST(Filter, DoesNotLabelParallelFacesOrCorners) {
  EXPECT_EQ(filter(ground(), square({.position = {0, 2}, .velocity = {0, -3}})).outcome, Outcome::undecided);
  EXPECT_EQ(filter(square(), dot_at({.position = {1, 2}, .velocity = {0, -3}})).outcome, Outcome::undecided);
}

TEST(Filter, SettlesARoundedCorner) {
  const Body ball{Shape::circle({}, 0.5),
                  {.position = {1.3, 3}, .velocity = {0, -2}, .angular_velocity = 900}};
  const Verdict verdict = filter(square(), ball);
  ASSERT_EQ(verdict.outcome, Outcome::hit);
  EXPECT_TRUE(holds({verdict.lo, verdict.hi}, 0.8));
  EXPECT_TRUE(verdict.at_corner && verdict.face == 2);
  EXPECT_TRUE(near({verdict.normal_x, verdict.normal_y}, {0.6, 0.8}));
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

}  // namespace
}  // namespace osculate::test
