#include "benchmarks/large_scenes.hpp"
#include "support.hpp"

#include <osculate/world.hpp>

#include <thread>

namespace osculate::test {
namespace {

using benchmark::grazing_wheel;

const Shape diamond = Shape::polygon({{1, 0}, {0, 1}, {-1, 0}, {0, -1}});

const std::atomic<bool> raised = true;

TEST(Budget, LetsARepeatingMotionCostOnePeriod) {
  const BudgetScope scope({.work = 100'000});
  const Body left{diamond, {.angular_velocity = 10'000}};
  const Impact grazes =
      solve(left, {diamond, {.position = {2, 0}, .angular_velocity = -10'000}}, penetration);
  EXPECT_EQ(grazes.status, Status::miss);
  EXPECT_TRUE(grazes.depth_bound);
}

TEST(Budget, FindsAHitLateInAPeriod) {
  // The rods point at each other when 7t = 7π and 8t = 8π, and at no time since the window's start.
  const Body a{Shape::segment({0, 0}, {1, 0}), {.angle = pi, .angular_velocity = 7}};
  const Body b{Shape::segment({0, 0}, {1, 0}), {.position = {1.999, 0}, .angle = pi, .angular_velocity = 8}};
  const Impact impact = solve(a, b, {.window = {-3, 1000}});
  EXPECT_EQ(impact.status, Status::hit);
  EXPECT_NEAR(impact.t.lo, pi, 0.01);
}

TEST(Budget, RefusesWithTheCauseAndTheProvedTime) {
  const BudgetScope scope({.work = 200'000});
  Query query = grazing_wheel(10000);
  const Impact first = time_of_impact(query);
  EXPECT_EQ(first.status, Status::error);
  EXPECT_TRUE(
      contains(first.message, "200000 units of work, since features touch or cross at so many instants"));
  EXPECT_TRUE(contains(first.message, "proved not to penetrate before t = 0."));
  EXPECT_EQ(first.t_safe, 0);
  // Going on from there gets further.
  query.settings.window.lo = first.t.lo;
  EXPECT_GT(time_of_impact(query).t.lo, 1.5 * first.t.lo);
  EXPECT_TRUE(contains(find_events(query).error.value_or(""), "the search was complete before t = 0."));
}

TEST(Budget, NeverProvesATimePastTheHit) {
  const Body course{Shape({tile(-9, 9, -1, 0), tile(2.5, 3, 0, 9)})};
  const Query query{course, grazing_wheel(40).b, penetration};
  const std::array<Body, 2> apart{Body{Shape({tile(-9, 9, -1, 0)})}, Body{Shape({tile(2.5, 3, 0, 9)})}};
  const double hit = time_of_impact(query).t.hi;
  double furthest = 0;
  for (std::size_t work = 1; work < 1'000'000; work += 1 + work / 4) {
    const BudgetScope scope({.work = work});
    const Impact impact = time_of_impact(query, Method::spectral);
    EXPECT_TRUE(impact.status == Status::error || impact.status == Status::hit);
    EXPECT_LE(impact.t.lo, hit);
    EXPECT_LE(first_impact(query.b, apart, penetration).t.lo, hit);
    if (impact.status == Status::error) furthest = std::max(furthest, impact.t.lo);
  }
  EXPECT_GT(furthest, hit / 2);
}

TEST(Budget, GivesUpEarlyOnASteadySearchThatCannotFinish) {
  const Query bouncing{ground(), square({.position = {0, 1.2}, .velocity = {1, 0}, .angular_velocity = 1e5})};
  const BudgetScope scope({.work = 2'000'000});
  Trace trace;
  EXPECT_TRUE(trace_events(bouncing, trace).error);
  EXPECT_LT(trace.work, 1'000'000U);
}

TEST(Budget, LimitsTheMemory) {
  const BudgetScope scope({.memory = 1'000'000});
  const Impact impact = time_of_impact(benchmark::meeting_fans(100));
  EXPECT_TRUE(contains(impact.message, "1000000 bytes of memory, since so many features touch at once"));
  EXPECT_LE(impact.t.lo, 0.5);
}

TEST(Budget, EndsWithItsScope) {
  {
    const BudgetScope outer({.work = 1});
    EXPECT_EQ(time_of_impact(grazing_wheel(9)).status, Status::error);
    const BudgetScope inner({});
    EXPECT_EQ(time_of_impact(grazing_wheel(9)).status, Status::miss);
  }
  EXPECT_EQ(time_of_impact(grazing_wheel(9)).status, Status::miss);
}

TEST(Budget, ASmallOneGivesTheSameAnswerOrARefusal) {
  const Body wedge{Shape({Part{{{1, 1.5}, {0, -1.5}}, 0, true}, Part{{{0, 1.5}, {1, 4.25}}, 0, true}})};
  const Body rhombus{Shape::polygon({{-3, -1}, {1, 3}, {-1, 3}, {-3, 1}}), {.velocity = {1, 1}}};
  const Body hook{Shape({tile(-1, 1, -2, -1), Part{{{1, -1}, {3, 3}, {1, 3}}}}), {.velocity = {0, 1}}};
  for (const Query& query :
       {Query{wedge, rhombus}, Query{wedge, rhombus, {.first = First::penetration, .slop = 0.5}},
        Query{
            {Shape({tile(1, 3, 2, 3)})}, hook, {.window = {0, 2}, .first = First::penetration, .slop = 1}}}) {
    const Impact want = time_of_impact(query);
    ASSERT_NE(want.status, Status::error);
    for (std::size_t work = 100; work < 100'000; work += work / 4) {
      const BudgetScope scope({.work = work});
      const Impact got = time_of_impact(query);
      EXPECT_TRUE(got.status == Status::error ||
                  (got.status == want.status && got.t == want.t && got.depth == want.depth))
          << work;
    }
  }
}

TEST(Budget, ProvesNoTimePastAnyHitOfAList) {
  const Body wall{Shape::polygon({{0, -2}, {0, 2}, {-1, 0}})};
  const auto thrown = [](double x) {
    return dot_at({.position = {x, 0.25}, .velocity = {-2, 0}, .acceleration = {1, 0}});
  };
  const std::array others{thrown(1.0000000002), thrown(1)};
  for (std::size_t work = 1; work < 300; ++work) {
    const BudgetScope scope({.work = work});
    EXPECT_LE(first_impact(wall, others, {.tolerance = 0.25}).t.lo, 0.58578643762690495) << work;  // 2 - √2
  }
}

TEST(Budget, StopsAListAndEventsThoughEachPairIsCheap) {
  const Body ball{Shape::circle({}, 1)};
  const std::vector<Body> grazes(3, dot_at({.position = {-1, 1}, .velocity = {2, 0}}));
  const BudgetScope scope({.cancel = &raised});
  EXPECT_TRUE(contains(first_impact(ball, grazes, penetration).message, "cancelled"));
  EXPECT_TRUE(contains(find_events({ball, grazes[0]}).error.value_or(""), "cancelled"));
}

TEST(Budget, StopsAtADeadlineOrFromAnotherThread) {
  {
    const BudgetScope scope({.deadline = std::chrono::steady_clock::now()});
    EXPECT_TRUE(contains(time_of_impact(grazing_wheel(1000)).message, "the deadline has passed"));
  }
  std::atomic<bool> cancel = false;
  const BudgetScope scope({.work = SIZE_MAX, .cancel = &cancel});
  const std::jthread other([&cancel] { cancel = true; });
  EXPECT_TRUE(contains(time_of_impact(grazing_wheel(6e5)).message, "the call was cancelled"));
}

TEST(Budget, ReachesEveryQueryOfABatch) {
  std::vector<Query> queries(40, grazing_wheel(1000));
  const std::vector<linear::VertexFace> paths(40);
  for (const Backend backend : {Backend::scalar, Backend::simd, Backend::cuda_host}) {
    for (const Budget& budget : {Budget{.work = 100}, Budget{.cancel = &raised}}) {
      const BudgetScope scope(budget);
      std::vector<Impact> results(queries.size(), time_of_impact({square(), square()}));
      EXPECT_EQ(time_of_impact(queries, results, {.backend = backend}).errors, queries.size());
      for (const Impact& result : results)
        EXPECT_TRUE(contains(result.message, budget.cancel == nullptr ? "100 units" : "cancelled"));
    }
    const BudgetScope scope({.cancel = &raised});
    std::vector<linear::Impact<Vec3>> results(paths.size());
    EXPECT_EQ(linear::time_of_impact(paths, results, {}, {.backend = backend}).errors, paths.size());
  }
}

TEST(Budget, LimitsTheExactStageInSpace) {
  // The vertex lands exactly on a side of the face, so doubles cannot decide.
  const std::vector<Vec3> start{{0.5, 0, 1}, {0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
  const std::vector<Vec3> end{{0.5, 0, -2}, {0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
  const linear::VertexFace query{{start[0], end[0]},
                                 {{{start[1], end[1]}, {start[2], end[2]}, {start[3], end[3]}}}};
  const std::vector<std::array<std::uint32_t, 3>> faces{{1, 2, 3}};
  EXPECT_EQ(linear::time_of_impact(query).status, Status::hit);
  const BudgetScope scope({.work = 1});
  const linear::Impact<Vec3> refused = linear::time_of_impact(query);
  EXPECT_TRUE(contains(refused.message, "more work than its budget"));
  EXPECT_LE(refused.t.lo, 1.0 / 3);
  EXPECT_THROW(std::ignore = linear::largest_safe_step({start, end, {}, faces}), Error);
}

TEST(Budget, LimitsTheSearchForRoots) {
  const BudgetScope scope({.work = 100'000});
  EXPECT_TRUE(contains(find_roots(Expression::parse("1 + sin(x)"), {0, 1000}).message, "multiple roots"));
  EXPECT_TRUE(contains(find_roots(Expression::parse("sin(x)"), {1, 1e5}).message, "near zero so often"));
}

TEST(Budget, StopsAWorldThatCanThenGoOn) {
  // An elastic ball with almost no room bounces 10,000 times a second.
  world::Scene scene;
  for (const double x : {-2.0, 2.0})
    scene.bodies.push_back({.shape = Shape::box(0.9995, 1), .state = {{x, 0}}, .fixed = true});
  scene.bodies.push_back(
      {.shape = Shape::circle({0, 0}, 1), .state = {.velocity = {10, 0}}, .restitution = 1});
  world::World stopped(scene);
  world::World free(scene);
  free.advance_to(0.01);
  for (const Budget& budget : {Budget{.work = 1000}, Budget{.cancel = &raised}}) {
    const BudgetScope scope(budget);
    EXPECT_THROW(stopped.advance_to(0.01), Error);
    EXPECT_LT(stopped.time(), 0.01);
  }
  stopped.advance_to(0.01);
  EXPECT_EQ(stopped.state(2).position, free.state(2).position);
  EXPECT_EQ(stopped.statistics().impacts, free.statistics().impacts);
}

}  // namespace
}  // namespace osculate::test
