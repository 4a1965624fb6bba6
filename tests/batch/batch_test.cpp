#include "support.hpp"

#include <hwy/targets.h>

#include <algorithm>

namespace osculate::test {
namespace {

std::vector<Impact> run(const std::vector<Query>& queries, const BatchOptions& options) {
  std::vector<Impact> results(queries.size());
  const BatchStats stats = time_of_impact(queries, results, options);
  EXPECT_EQ(stats.filter + stats.spectral + stats.precise + stats.errors, queries.size());
  return results;
}

void expect_agreement(const std::vector<Impact>& got, const std::vector<Impact>& want) {
  for (std::size_t i = 0; i < want.size(); ++i) ASSERT_TRUE(agree(got[i], want[i])) << i;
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
