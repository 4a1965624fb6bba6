#include "support.hpp"

#include <osculate/osculate.h>

#include <cfenv>
#include <thread>

namespace osculate::test {
namespace {

class FromC : public testing::Test {
 protected:
  void SetUp() override {
    const std::array<osculate_vec2, 2> ends{{{1, 0}, {-1, 0}}};
    const osculate_part plane{ends.data(), 2, 0, 1};
    const osculate_part circle{ends.data(), 1, 0.5, 0};
    ASSERT_EQ(osculate_shape_create(&plane, 1, &floor), OSCULATE_OK);
    ASSERT_EQ(osculate_shape_create(&circle, 1, &ball), OSCULATE_OK);
    drop.a.shape = floor;
    drop.b = {ball, {0, 2}, {1, -1}, {0, -3}, 0.25, 2, {0.5, 0.125}};
  }
  void TearDown() override {
    for (osculate_shape* shape : {floor, ball}) osculate_shape_destroy(shape);
  }

  osculate_shape* floor = nullptr;
  osculate_shape* ball = nullptr;
  osculate_query drop{};
  osculate_impact impact{};
};

TEST_F(FromC, GivesTheAnswerOfTheLibrary) {
  const osculate_settings settings{OSCULATE_API_VERSION,      0.125, 2, 0.25, 0.01, 1e-12,
                                   OSCULATE_FIRST_PENETRATION};
  const Impact want =
      time_of_impact({ground(),
                      {Shape::circle({1, 0}, 0.5), {{0, 2}, {1, -1}, {0, -3}, 0.25, 2, {0.5, 0.125}}},
                      {{0.125, 2}, First::penetration, 0.25, 0.01, 1e-12}});
  ASSERT_EQ(osculate_time_of_impact(&drop, &settings, &impact), OSCULATE_OK);
  osculate_pose pose{};
  ASSERT_EQ(osculate_pose_at(&drop.b, 2, &pose), OSCULATE_OK);
  EXPECT_TRUE(pose.position.x == 2 && pose.position.y == -6 && pose.angle == 4.25);
  const osculate_touch& touch = impact.touch;
  EXPECT_TRUE(impact.status == OSCULATE_HIT && impact.t_safe == want.t_safe);
  EXPECT_EQ((Interval{touch.t_lo, touch.t_hi}), want.t);
  EXPECT_EQ((Vec2{touch.point.x, touch.point.y}), want.point);
  EXPECT_TRUE(touch.normal.y == 1 && touch.depth_bound < 0 && touch.features == OSCULATE_VERTEX_EDGE);
  EXPECT_TRUE(touch.before == OSCULATE_APART && touch.after == OSCULATE_PENETRATING && touch.order == 1 &&
              touch.sign == -1);
}

TEST_F(FromC, ABatchNamesItsFirstRefusalAndAnswersTheRest) {
  std::vector<osculate_query> queries(3000, drop);
  queries[1234].b.angle = queries[2999].a.angle = NAN;
  std::vector<osculate_impact> impacts(queries.size());
  EXPECT_EQ(osculate_time_of_impact_batch(queries.data(), 3000, nullptr, 2, impacts.data()),
            OSCULATE_REFUSED);
  EXPECT_TRUE(std::string(osculate_last_error()).starts_with("query 1234: "));
  EXPECT_EQ(std::ranges::count(impacts, OSCULATE_HIT, &osculate_impact::status), 2998);
  std::thread([] { EXPECT_STREQ(osculate_last_error(), ""); }).join();

  queries[7].a.shape = nullptr;
  EXPECT_EQ(osculate_time_of_impact_batch(queries.data(), 3000, nullptr, 0, impacts.data()),
            OSCULATE_BAD_ARGUMENT);
  EXPECT_EQ(std::ranges::count(impacts, OSCULATE_ERROR, &osculate_impact::status), 3000);
  EXPECT_EQ(osculate_time_of_impact_batch(nullptr, 0, nullptr, 0, nullptr), OSCULATE_OK);
}

TEST_F(FromC, AFailureIsACodeAndNeverAMiss) {
  osculate_settings settings = osculate_default_settings();
  const osculate_settings zeros{};
  EXPECT_EQ(osculate_time_of_impact(&drop, &zeros, &impact), OSCULATE_BAD_ARGUMENT);
  settings.tolerance = NAN;
  std::feclearexcept(FE_INVALID);
  feenableexcept(FE_INVALID);
  EXPECT_EQ(osculate_time_of_impact(&drop, &settings, &impact), OSCULATE_REFUSED);
  fedisableexcept(FE_INVALID);
  settings.first = 2;
  EXPECT_EQ(osculate_time_of_impact(&drop, &settings, &impact), OSCULATE_BAD_ARGUMENT);
  EXPECT_EQ(impact.status, OSCULATE_ERROR);
  EXPECT_EQ(osculate_time_of_impact(nullptr, nullptr, &impact), OSCULATE_BAD_ARGUMENT);
  EXPECT_EQ(osculate_time_of_impact(&drop, nullptr, nullptr), OSCULATE_BAD_ARGUMENT);
  drop.b.shape = floor;
  EXPECT_EQ(osculate_time_of_impact(&drop, nullptr, &impact), OSCULATE_REFUSED);
  osculate_timeline timeline{0, 9, nullptr};
  EXPECT_EQ(osculate_find_events(&drop, nullptr, &timeline), OSCULATE_REFUSED);
  EXPECT_EQ(timeline.count, 0);
  osculate_timeline_release(&timeline);

  const std::array<osculate_vec2, 4> crossed{{{0, 0}, {1, 1}, {1, 0}, {0, 1}}};
  for (const std::size_t count : {std::size_t{0}, std::size_t{4}, SIZE_MAX}) {
    const osculate_part part{crossed.data(), count, 0, 0};
    osculate_shape* shape = ball;
    EXPECT_EQ(osculate_shape_create(&part, 1, &shape), OSCULATE_REFUSED);
    EXPECT_EQ(shape, nullptr);
  }
}

TEST_F(FromC, ABudgetLimitsAndCancelsTheThreadsCalls) {
  osculate_budget* budget = nullptr;
  EXPECT_EQ(osculate_budget_create(0, 0, NAN, &budget), OSCULATE_REFUSED);
  ASSERT_EQ(osculate_budget_create(1, 0, INFINITY, &budget), OSCULATE_OK);
  osculate_budget_use(budget);
  osculate_timeline timeline;
  EXPECT_EQ(osculate_find_events(&drop, nullptr, &timeline), OSCULATE_REFUSED);
  EXPECT_TRUE(contains(osculate_last_error(), "more than 1 units of work"));
  osculate_budget_cancel(budget);
  osculate_budget_destroy(budget);
  EXPECT_EQ(osculate_time_of_impact_batch(&drop, 1, nullptr, 1, &impact), OSCULATE_REFUSED);
  EXPECT_TRUE(contains(osculate_last_error(), "cancelled"));
  osculate_budget_use(nullptr);
  EXPECT_EQ(osculate_time_of_impact_batch(&drop, 1, nullptr, 1, &impact), OSCULATE_OK);
}

TEST_F(FromC, ARestHasItsEnd) {
  drop.b = {ball, {0, 0.5}, {1, 0}, {}, 0, 0, {}};
  osculate_timeline timeline;
  ASSERT_EQ(osculate_find_events(&drop, nullptr, &timeline), OSCULATE_OK);
  ASSERT_EQ(timeline.count, 1);
  EXPECT_TRUE(timeline.initial == OSCULATE_TOUCHING && timeline.events[0].until == 1);
  osculate_timeline_release(&timeline);
  EXPECT_EQ(timeline.events, nullptr);
}

}  // namespace
}  // namespace osculate::test
