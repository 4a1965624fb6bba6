#include "support.hpp"

#include <hwy/targets.h>

#include <algorithm>

namespace osculate::test {
namespace {

/// Hulls of every size that the filter takes and some that it does not, among refusals and degenerate cases.
std::vector<Query> mixed_queries(int count) {
  std::vector<Query> queries;
  for (int i = 0; i < count; ++i) {
    const Shape shape = i % 11 == 0   ? Shape::circle({0.2, 0}, 0.7)
                        : i % 29 == 0 ? saw(2)
                                      : regular(3 + i % (i % 3 == 0 ? 35 : 6), 1);
    const Motion motion{.position = {3.1, 0.01 * (i % 300)},
                        .velocity = {-3, 0},
                        .angle = 0.37 * i,
                        .angular_velocity = i % 7 - 3.0,
                        .centre = {i % 5 == 0 ? 0.1 : 0, 0}};
    queries.push_back({{regular(3 + i % 8, 1)}, {shape, motion}});
    if (i % 6 == 1) queries.back().settings.separation = 0.25;
    if (i % 41 == 7) queries.back().settings.window = {1, 0};
    if (i % 43 == 7) queries.back() = {ground(), square({.position = {0, 1}})};
  }
  return queries;
}

std::vector<Impact> run(const std::vector<Query>& queries, const BatchOptions& options) {
  std::vector<Impact> results(queries.size());
  const BatchStats stats = time_of_impact(queries, results, options);
  EXPECT_EQ(stats.filter + stats.spectral + stats.precise + stats.errors, queries.size());
  return results;
}

void expect_agreement(const std::vector<Impact>& got, const std::vector<Impact>& want) {
  for (std::size_t i = 0; i < want.size(); ++i) {
    ASSERT_EQ(got[i].status, want[i].status) << i;
    EXPECT_EQ(labels(got[i]), labels(want[i])) << i;
    EXPECT_TRUE(got[i].t.lo <= want[i].t.hi && want[i].t.lo <= got[i].t.hi) << i;
    EXPECT_TRUE(near(got[i].point, want[i].point, 1e-7) && near(got[i].normal, want[i].normal, 1e-7)) << i;
    EXPECT_TRUE(got[i].message == want[i].message && got[i].contacts.size() == want[i].contacts.size()) << i;
  }
}

TEST(Batch, EveryInstructionSetAgreesWithTheSpectralMethod) {
  const std::vector<Query> queries = mixed_queries(600);
  const std::vector<Impact> want = run(queries, {.method = Method::spectral});
  expect_agreement(run(queries, {.backend = Backend::scalar}), want);
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    std::vector<Impact> singles(queries.size());
    std::ranges::transform(queries, singles.begin(),
                           [](const Query& query) { return time_of_impact(query); });
    expect_agreement(singles, want);
    const std::vector<Impact> got = run(queries, {.backend = Backend::simd});
    expect_agreement(got, want);
    EXPECT_GT(std::ranges::count(got, Stage::filter, &Impact::stage), 450);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Batch, GivesTheSameBitsWhateverTheThreadsOrNeighbours) {
  const std::vector<Query> queries = mixed_queries(300);
  const std::vector<Impact> alone = run(queries, {.threads = 1});
  const std::vector<Impact> shared = run(queries, {.threads = 2});
  for (std::size_t i = 0; i < queries.size(); ++i) {
    for (const Impact& other : {shared[i], run({queries[i]}, {})[0]}) {
      EXPECT_TRUE(other.t == alone[i].t && other.point == alone[i].point && other.t_safe == alone[i].t_safe)
          << i;
    }
  }
}

TEST(Batch, LeavesNothingOfEarlierResults) {
  std::vector<Query> queries = mixed_queries(200);
  std::vector<Impact> results = run(queries, {});
  std::ranges::reverse(queries);
  time_of_impact(queries, results);
  expect_agreement(results, run(queries, {}));
}

TEST(Batch, TakesNoQueriesButNotTooFewResults) {
  EXPECT_EQ(time_of_impact({}, {}, {}).filter, 0U);
  EXPECT_THROW(time_of_impact(mixed_queries(2), {}, {}), Error);
}

}  // namespace
}  // namespace osculate::test
