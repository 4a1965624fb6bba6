#include "benchmarks/resident.hpp"
#include "gpu/on_device.hpp"

namespace osculate::test {
namespace {

class DevicePipeline : public OnDevice {};
OSCULATE_ON_BOTH_EXECUTORS(DevicePipeline);

TEST_P(DevicePipeline, LeavesOnlySafeTimesAndThenFinishesThem) {
  std::vector<Query> queries = mixed_queries(static_cast<int>(scaled(400)));
  for (Query& query : queries) query.settings = {};
  queries[1].b.motion.position = {};
  queries[2].b.motion.angle = NAN;
  std::vector<Impact> want(queries.size());
  time_of_impact(queries, want);

  benchmark::Resident device(GetParam());
  const gpu::Queries arrays = device.upload(queries, queries.size());
  const gpu::Results results = device.results(queries.size());
  device.pipeline().enqueue(arrays, results, device.stream());
  std::vector<gpu::Outcome> outcomes = device.download(results.outcome, queries.size());
  const std::vector<double> safe = device.download(results.t_safe, queries.size());
  std::vector<std::size_t> undecided;
  for (std::size_t i = 0; i < queries.size(); ++i) {
    if (outcomes[i] == gpu::Outcome::undecided) undecided.push_back(i);
    ASSERT_LE(safe[i], want[i].status == Status::miss ? 1 : want[i].t.hi) << i;
  }
  EXPECT_LT(undecided.size(), queries.size() / 20);

  const std::vector<gpu::Leftover> leftovers = device.pipeline().finish(arrays, results, device.stream());
  ASSERT_EQ(leftovers.size(), undecided.size());
  for (std::size_t k = 0; k < leftovers.size(); ++k) {
    ASSERT_EQ(leftovers[k].index, undecided[k]);
    EXPECT_TRUE(agree(leftovers[k].impact, want[undecided[k]]));
  }
  outcomes = device.download(results.outcome, queries.size());
  EXPECT_TRUE(outcomes[1] == gpu::Outcome::overlap && outcomes[2] == gpu::Outcome::error);
  const std::vector<Interval> times = device.download(results.t, queries.size());
  const std::vector<Vec2> points = device.download(results.point, queries.size());
  const std::vector<Vec2> normals = device.download(results.normal, queries.size());
  EXPECT_DOUBLE_EQ(device.download(results.depth, 2)[1], want[1].depth);
  for (std::size_t i = 0; i < queries.size(); ++i) {
    ASSERT_EQ(static_cast<Status>(outcomes[i]), want[i].status) << i;
    if (want[i].status != Status::hit) continue;
    ASSERT_TRUE(times[i].lo <= want[i].t.hi && want[i].t.lo <= times[i].hi) << i;
    ASSERT_TRUE(near(points[i], want[i].point, 1e-7) && near(normals[i], want[i].normal, 1e-7)) << i;
  }
  EXPECT_TRUE(device.pipeline().finish(arrays, results, device.stream()).empty());
}

TEST_P(DevicePipeline, AnOverlapsDepthIsInItsArrayOrElseInALeftover) {
  benchmark::Resident device(GetParam());
  const gpu::Queries sunk = device.upload(std::vector<Query>{{ground(), square({.position = {0, 0.75}})}}, 1);
  gpu::Results results = device.results(1);
  device.pipeline().enqueue(sunk, results, device.stream());
  EXPECT_TRUE(device.pipeline().finish(sunk, results, device.stream()).empty());
  EXPECT_EQ(device.download(results.depth, 1)[0], 0.25);
  results.depth = nullptr;
  device.pipeline().enqueue(sunk, results, device.stream());
  EXPECT_EQ(device.pipeline().finish(sunk, results, device.stream()).at(0).impact.depth, 0.25);
}

TEST_P(DevicePipeline, TakesPairsOfIndicesAndRefusesThoseThatDoNotExist) {
  benchmark::Resident device(GetParam());
  // One at a time, so that the list of records moves.
  for (std::uint32_t i = 0; i < 5; ++i)
    EXPECT_EQ(device.pipeline().add(std::vector{Shape::circle({}, i)}), i);
  gpu::Bodies a{.shape = device.upload<std::uint32_t>({1, 4, 5}),
                .position = device.upload<Vec2>({{0, 0}, {10, 0}, {}}),
                .size = 3};
  gpu::Bodies b = a;
  b.velocity = device.upload<Vec2>({{8, 0}, {-20, 0}, {}});
  a.index = device.upload<std::uint32_t>({0, 1, 2, 0});
  b.index = device.upload<std::uint32_t>({1, 0, 0, 3});
  const gpu::Results all = device.results(4);
  const gpu::Results results{all.outcome, all.t_safe};
  device.pipeline().enqueue({4, a, b}, results, device.stream());
  EXPECT_EQ(device.download(results.outcome, 4),
            (std::vector{gpu::Outcome::hit, gpu::Outcome::hit, gpu::Outcome::error, gpu::Outcome::error}));
  const std::vector<double> safe = device.download(results.t_safe, 4);
  EXPECT_TRUE(near({safe[0], safe[1]}, {0.25, 0.625}, 2e-9));
  EXPECT_TRUE(safe[2] == 0 && safe[3] == 0);
}

TEST_P(DevicePipeline, FinishesMoreLeftoversThanItCopiesAtOnce) {
  benchmark::Resident device(GetParam());
  device.pipeline().add(std::vector{Shape()});
  const gpu::Queries queries{.count = 70'000, .settings = {.separation = -1}};
  const gpu::Results results = device.results(queries.count);
  device.pipeline().enqueue(queries, results);
  const std::vector<gpu::Leftover> leftovers = device.pipeline().finish(queries, results);
  ASSERT_EQ(leftovers.size(), queries.count);
  EXPECT_EQ(leftovers.back().index, queries.count - 1);
  EXPECT_TRUE(contains(leftovers.back().impact.message, "separation"));
  EXPECT_EQ(device.download(results.outcome, queries.count), std::vector(queries.count, gpu::Outcome::error));
}

TEST_P(DevicePipeline, FinishTakesNoSafeTimeOnTrust) {
  benchmark::Resident device(GetParam());
  const std::vector<Query> flat{{without_hull(square()), square({.position = {0, 3}, .velocity = {0, -3}})}};
  const gpu::Queries queries = device.upload(flat, 1);
  gpu::Results results = device.results(1);
  device.pipeline().enqueue(queries, results, device.stream());
  results.t_safe = device.upload<double>({1});
  EXPECT_TRUE(is_hit(device.pipeline().finish(queries, results, device.stream()).at(0).impact, 1.0 / 3,
                     "entering 1 -1 edge-edge"));
}

TEST_P(DevicePipeline, TakesNoQueriesButNotMissingArrays) {
  benchmark::Resident device(GetParam());
  device.pipeline().enqueue({}, {});
  EXPECT_TRUE(device.pipeline().finish({}, {}).empty());
  EXPECT_THROW(device.pipeline().enqueue({1}, {}), Error);
  EXPECT_THROW(
      device.pipeline().enqueue({1, {.index = device.upload<std::uint32_t>({0})}}, device.results(1)), Error);
  EXPECT_THROW(device.pipeline().enqueue({std::size_t{1} << 31U}, device.results(1)), Error);
}

}  // namespace
}  // namespace osculate::test
