#include "benchmarks/space_workloads.hpp"

#include <osculate/budget.hpp>
#include <osculate/space.hpp>

#include <gtest/gtest.h>

#include <limits>
#include <tuple>

namespace osculate::space::batch_test {
namespace {

/// The regimes take turns, so that the lanes of one vector hold shapes of every size.
std::vector<Query> mixed_queries(std::size_t each) {
  const std::size_t kinds = benchmark::space_regimes.size();
  std::vector<Query> queries(each * kinds);
  for (std::size_t kind = 0; kind < kinds; ++kind) {
    const std::vector<Query> some = generate(benchmark::space_regimes[kind], each);
    for (std::size_t i = 0; i < each; ++i) queries[i * kinds + kind] = some[i];
  }
  for (std::size_t i = 0; i < queries.size(); i += 11) {
    Body& wall = queries[i].b;
    wall.shape = Shape::half_space(queries[i].a.motion.position - wall.motion.position, 0);
    wall.motion.orientation = {};
  }
  return queries;
}

std::vector<Impact> answers(const std::vector<Query>& queries, const BatchOptions& options) {
  std::vector<Impact> impacts(queries.size());
  time_of_impact(queries, impacts, options);
  return impacts;
}

auto numbers_of(const Impact& impact) {
  return std::tie(impact.status, impact.t.lo, impact.t.hi, impact.t_safe, impact.point, impact.normal,
                  impact.depth);
}

TEST(SpaceBatch, AnAnswerDependsNeitherOnItsNeighboursNorOnThreads) {
  const std::vector<Query> queries = mixed_queries(40);
  const std::vector<Impact> together = answers(queries, {.threads = 1});
  const std::vector<Impact> shared = answers(queries, {.threads = 2});
  for (std::size_t i = 0; i < queries.size(); ++i) {
    EXPECT_EQ(numbers_of(together[i]), numbers_of(shared[i])) << i;
    EXPECT_EQ(numbers_of(together[i]), numbers_of(answers({queries[i]}, {})[0])) << i;
  }
}

TEST(SpaceBatch, BackEndsAgreeAndTheFilterSettlesRandomQueries) {
  const std::vector<Query> queries = mixed_queries(40);
  std::vector<Impact> impacts(queries.size());
  for (const Backend backend : {Backend::simd, Backend::scalar, Backend::cuda_host}) {
    const BatchStats stats = time_of_impact(queries, impacts, {.backend = backend});
    EXPECT_EQ(stats.filter, queries.size());
    EXPECT_EQ(stats.device, backend == Backend::cuda_host ? queries.size() : 0);
    for (std::size_t i = 0; i < queries.size(); ++i) {
      const Impact single = time_of_impact(queries[i]);
      EXPECT_EQ(impacts[i].status, single.status) << i;
      EXPECT_EQ(impacts[i].features, single.features) << i;
      EXPECT_LE(impacts[i].t.lo, single.t.hi) << i;
      EXPECT_LE(single.t.lo, impacts[i].t.hi) << i;
    }
  }
}

TEST(SpaceBatch, RefusesEachInvalidQueryEvenIfItsBodiesAreFarApart) {
  const Query valid{{Shape::box({1, 1, 1})}, {Shape::sphere({}, 1), {.position = {9, 0, 0}}}};
  std::vector<Query> queries;
  const auto add = [&]() -> Query& {
    queries.push_back(valid);
    return queries.emplace_back(valid);
  };
  for (const double bad :
       {std::numeric_limits<double>::quiet_NaN(), std::numeric_limits<double>::infinity(), -1e101}) {
    for (const auto body : {&Query::a, &Query::b}) {
      for (const auto member : {&Motion::position, &Motion::velocity, &Motion::acceleration,
                                &Motion::angular_velocity, &Motion::centre})
        ((add().*body).motion.*member).y = bad;
      (add().*body).motion.orientation.z = bad;
    }
    add().settings.window.lo = bad;
    add().settings.window.hi = bad;
    add().settings.separation = bad;
    add().settings.slop = bad;
    add().settings.tolerance = bad;
  }
  add().a.motion.orientation = {0, 0, 0, 0};
  add().b.motion.angular_velocity = {1e6, 0, 0};
  add().settings.window = {1, 0};
  add().settings.max_precision = 1;
  for (const Backend backend : {Backend::simd, Backend::scalar, Backend::cuda_host}) {
    const std::vector<Impact> impacts = answers(queries, {.backend = backend});
    for (std::size_t i = 0; i < queries.size(); ++i) {
      EXPECT_EQ(impacts[i].status, i % 2 == 0 ? Status::miss : Status::error) << i;
      EXPECT_EQ(time_of_impact(queries[i]).status, impacts[i].status) << i;
    }
  }
}

TEST(SpaceBatch, OverwritesOldResults) {
  const Body floor{Shape::box({2, 2, 1})};
  const Body ball{Shape::sphere({}, 0.5), {.position = {0, 0, 2}, .velocity = {0, 0, -1}}};
  const std::vector<Query> queries{{floor, ball}, {floor, ball, {.window = {0, 0.25}}}};
  Impact old;
  old.message = "old";
  old.depth_bound = old.depth = 1;
  old.contacts.assign(std::vector<Contact>(9));
  std::vector<Impact> impacts(2, old);
  EXPECT_EQ(time_of_impact(queries, impacts).filter, 2U);
  for (const Impact& impact : impacts)
    EXPECT_TRUE(impact.message.empty() && !impact.depth_bound && impact.depth == 0);

  ASSERT_EQ(impacts[0].contacts.size(), 1U);
  EXPECT_EQ(impacts[0].contacts[0].a, (Feature{0, Feature::Kind::face, {4, 5, 7}}));
  EXPECT_NEAR(impacts[0].point.z, 1, 1e-14);
  EXPECT_TRUE(impacts[1].contacts.empty());
  EXPECT_EQ(impacts[1].t_safe, 0.25);
}

TEST(SpaceBatch, RefusesEveryQueryOnceItIsCancelled) {
  const std::vector<Query> queries = mixed_queries(5);
  std::vector<Impact> impacts(queries.size());
  const std::atomic<bool> cancelled = true;
  const BudgetScope scope({.cancel = &cancelled});
  for (const Backend backend : {Backend::simd, Backend::scalar, Backend::cuda_host}) {
    EXPECT_EQ(time_of_impact(queries, impacts, {.backend = backend}).errors, queries.size());
    EXPECT_EQ(impacts.back().message, "the call was cancelled");
  }
}

TEST(SpaceBatch, NeedsAResultForEachQuery) {
  std::vector<Impact> impacts(1);
  EXPECT_THROW(time_of_impact(std::span<const Query>(), impacts), Error);
}

}  // namespace
}  // namespace osculate::space::batch_test
