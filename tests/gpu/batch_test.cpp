#include "gpu/rigid2d/batch.hpp"
#include "gpu/executors/executors.hpp"
#include "gpu/on_device.hpp"

#include <map>
#include <thread>
#include <utility>

namespace osculate::test {
namespace {

class DeviceBatch : public OnDevice {};
OSCULATE_ON_BOTH_EXECUTORS(DeviceBatch);

TEST_P(DeviceBatch, AgreesWithTheCpuOnEveryKindOfShape) {
  const BatchStats stats = solve_both_ways(mixed_queries(static_cast<int>(scaled(600))));
  // All but the invalid, the resting and the few that are aimed at a corner.
  EXPECT_GT(stats.device, scaled(550));
  EXPECT_GT(stats.errors, 0U);
  gpu::release_batch_memory();
  EXPECT_EQ(solve_both_ways(mixed_queries(7)).device, 7U);
}

TEST_P(DeviceBatch, GivesTheKnownAnswersOfGeneratedCases) {
  for (const First first : {First::contact, First::penetration}) {
    std::vector<Case> cases;
    std::vector<Query> queries;
    for (std::size_t i = 0; i < scaled(1000); ++i) {
      queries.push_back(cases.emplace_back(generate_case(7, i)).query);
      queries.back().settings.first = first;
    }
    std::vector<Impact> got(queries.size());
    EXPECT_GT(time_of_impact(queries, got, {.backend = GetParam()}).device, scaled(100));
    for (std::size_t i = 0; i < cases.size(); ++i) {
      const ExpectedImpact& want = cases[i].expected(first);
      ASSERT_EQ(got[i].status, want.status) << to_json(cases[i]);
      if (want.status != Status::hit) continue;
      ASSERT_TRUE(holds(got[i].t, want.touch.t) && got[i].order == want.touch.order &&
                  got[i].transition == want.touch.transition)
          << to_json(cases[i]);
    }
  }
}

TEST_P(DeviceBatch, GivesTheHostExecutorsBitsWhateverTheChunksAndThreads) {
  std::vector<Query> queries = mixed_queries(static_cast<int>(scaled(2000)));
  for (std::size_t i = 0; i < scaled(100); ++i) queries.push_back(generate_case(8, i).query);
  std::vector<Impact> want(queries.size());
  const BatchStats whole = time_of_impact(queries, want, {.backend = Backend::cuda_host});
  // In 1 MiB there is room for 341 queries a chunk, and for about 1,000 small shapes.
  for (const BatchOptions options : {BatchOptions{.backend = GetParam(), .threads = 1},
                                     BatchOptions{.backend = GetParam(), .device_memory = 1}}) {
    std::vector<Impact> got(queries.size());
    EXPECT_EQ(time_of_impact(queries, got, options).device, whole.device);
    for (std::size_t i = 0; i < got.size(); ++i) {
      ASSERT_TRUE(got[i].status == want[i].status && got[i].t == want[i].t &&
                  got[i].t_safe == want[i].t_safe && got[i].point == want[i].point &&
                  got[i].normal == want[i].normal)
          << i;
    }
  }
}

TEST_P(DeviceBatch, SlowQueriesGoOnThroughTheRounds) {
  // A blade that passes a dot again and again, as that creeps closer.
  std::vector<Query> queries;
  for (const double spin : {3.0, 30.0, 300.0, 3000.0, 30000.0}) {
    for (const Shape& blade : {Shape::box(1, 0.1), regular(7, 1), regular(20, 1)}) {
      const Body hub{blade, {.angle = 0.3, .angular_velocity = spin}};
      queries.push_back({hub, {Shape::box(3, 0.1), {.position = {0, 1.3}, .velocity = {0, -0.33}}}});
    }
  }
  EXPECT_GE(solve_both_ways(queries).device, 9U);
}

TEST_P(DeviceBatch, AShapeTooLargeForTheDeviceGoesToTheCpu) {
  const Body ball{Shape::circle({}, 0.2), {.position = {4.3, 3}, .velocity = {0, -4}}};
  const std::vector<Query> queries{{{saw(3)}, ball}, {{saw(2000)}, ball}, {{saw(4)}, ball}};
  EXPECT_EQ(solve_both_ways(queries, 1).device, 2U);
  EXPECT_EQ(solve_both_ways(queries).device, 3U);
}

TEST_P(DeviceBatch, ASlopIsKept) {
  std::vector<Query> queries = benchmark::generate(benchmark::Lasting::slop, 50);
  EXPECT_EQ(solve_both_ways(queries).device, 50U);
  for (const auto& regime : {benchmark::regimes[0], benchmark::concave_regime}) {
    queries = benchmark::generate(regime, 40);
    for (Query& query : queries) query.settings = {.first = First::penetration, .slop = 0.01};
    EXPECT_GT(solve_both_ways(queries).device, 0U);
  }
}

TEST_P(DeviceBatch, SettlesSlopsFlatLandingsAndOverlaps) {
  using benchmark::Traffic;
  for (const Traffic kind : {Traffic::slop, Traffic::landing, Traffic::slope, Traffic::overlap}) {
    const std::vector<Query> queries = generate(kind, scaled(100));
    EXPECT_GE(solve_both_ways(queries).device, scaled(99)) << static_cast<int>(kind);
  }
  // Corners that line up exactly, and edges that are parallel without being level.
  const Shape diamond = Shape::polygon({{0.3, 0}, {0, 0.1}, {-0.3, 0}, {0, -0.1}});
  const std::vector<Query> exact{{square(), square({.position = {0, 3}, .velocity = {0, -3}})},
                                 {{diamond}, {diamond, {.position = {0.2, 1}, .velocity = {0, -1}}}}};
  EXPECT_EQ(solve_both_ways(exact).device, 2U);
}

TEST_P(DeviceBatch, InvalidQueriesGetTheCpusMessages) {
  std::vector<Query> queries;
  for (const Body& a : {square(), Body{saw(2)}}) {
    const Query far{a, square({.position = {100, 0}})};
    for (const Settings& settings :
         {Settings{.window = {1, 0}}, Settings{.window = {0, NAN}}, Settings{.separation = -1},
          Settings{.slop = -1}, Settings{.tolerance = NAN}, Settings{.max_precision = 1}})
      queries.push_back({far.a, far.b, settings});
    for (const Motion& motion :
         {Motion{.position = {NAN, 0}}, Motion{.position = {100, 0}, .angular_velocity = 1e9},
          Motion{.position = {100, 0}, .centre = {NAN, 0}}})
      queries.push_back({a, square(motion)});
  }
  queries.push_back({ground(), ground()});
  EXPECT_EQ(solve_both_ways(queries).errors, queries.size());
}

TEST_P(DeviceBatch, ThreadsMayCallAtOnceWithTheSameShapes) {
  const std::vector<Query> queries = mixed_queries(200);
  const auto work = [&] {
    for (int i = 0; i < 3; ++i) solve_both_ways(queries);
  };
  std::jthread other(work);
  work();
}

/// Counts what passes through it, and can fail at any one call.
class Watched final : public detail::device::Executor {
 public:
  struct Books {
    std::size_t held = 0;
    std::size_t most_held = 0;
    std::size_t copied = 0;
    int calls_left = -1;
  };

  explicit Watched(Books& books) : books_(books) {}

  std::size_t free_memory() override { return checked().free_memory(); }
  void* allocate(detail::device::Memory memory, std::size_t bytes) override {
    void* block = checked().allocate(memory, bytes);
    books_.held += sizes_[block] = memory == detail::device::Memory::device ? bytes : 0;
    books_.most_held = std::max(books_.most_held, books_.held);
    return block;
  }
  void release(detail::device::Memory memory, void* block) noexcept override {
    books_.held -= sizes_[block];
    host_->release(memory, block);
  }
  void* borrow(std::size_t bytes, CUstream_st* stream) override { return checked().borrow(bytes, stream); }
  void give_back(void* block, CUstream_st* stream) noexcept override { host_->give_back(block, stream); }
  CUstream_st* open_stream() override { return checked().open_stream(); }
  void close_stream(CUstream_st* stream) noexcept override { host_->close_stream(stream); }
  void wait(CUstream_st* stream) override { checked().wait(stream); }
  void copy(void* to, const void* from, std::size_t bytes, CUstream_st* stream) override {
    books_.copied += bytes;
    checked().copy(to, from, bytes, stream);
  }
  void launch(detail::device::KernelName kernel, const detail::device::Items& items, const void* job,
              CUstream_st* stream) override {
    checked().launch(kernel, items, job, stream);
  }
  void fill(void* block, int byte, std::size_t bytes, CUstream_st* stream) override {
    checked().fill(block, byte, bytes, stream);
  }
  void load_kernels(std::string_view kind) override { checked().load_kernels(kind); }
  std::size_t scratch_to_sort(std::uint32_t count) override { return checked().scratch_to_sort(count); }
  void sort(const detail::device::Sorting& sorting, CUstream_st* stream) override {
    checked().sort(sorting, stream);
  }
  std::size_t scratch_to_select(std::uint32_t count) override { return checked().scratch_to_select(count); }
  void select(const detail::device::Selection& selection, CUstream_st* stream) override {
    checked().select(selection, stream);
  }

 private:
  Executor& checked() {
    if (books_.calls_left-- == 0) throw Error("the device failed");
    return *host_;
  }

  Books& books_;
  std::unique_ptr<Executor> host_ = detail::device::open_simulated_device();
  std::map<void*, std::size_t> sizes_;
};

TEST(Batcher, ShapesStayOnTheDeviceSoAQueryMoves370Bytes) {
  const std::vector<Query> queries = benchmark::generate(benchmark::regimes[0], 1024);
  std::vector<Impact> results(queries.size());
  Watched::Books books;
  detail::device::Batcher batcher(std::make_unique<Watched>(books), 0);
  solve_on_device(batcher, queries, results);
  EXPECT_EQ(std::exchange(books.copied, 0), 1024U * (370 + 2 * 360));
  solve_on_device(batcher, queries, results);
  EXPECT_EQ(books.copied, 1024U * 370);
}

TEST(Batcher, KeepsWithinItsMemory) {
  const std::vector<Query> queries = mixed_queries(5000);
  std::vector<Impact> results(queries.size());
  Watched::Books books;
  {
    detail::device::Batcher batcher(std::make_unique<Watched>(books), 1U << 20U);
    solve_on_device(batcher, queries, results);
  }
  EXPECT_GT(books.copied, 4U << 20U);
  EXPECT_LE(books.most_held, 1U << 20U);
  EXPECT_EQ(books.held, 0U);
}

TEST(Batcher, AFailureAtAnyCallIsThrownAndLeaksNothing) {
  const std::vector<Query> queries = mixed_queries(12);
  std::vector<Impact> results(queries.size());
  int failures = 0;
  for (bool failed = true; failed; ++failures) {
    Watched::Books books{.calls_left = failures};
    failed = false;
    try {
      detail::device::Batcher batcher(std::make_unique<Watched>(books), 0);
      solve_on_device(batcher, queries, results);
    } catch (const Error&) {
      failed = true;
    }
    EXPECT_EQ(failed, books.calls_left < 0);
    EXPECT_EQ(books.held, 0U);
  }
  EXPECT_GT(failures, 20);
}

TEST(Batcher, CudaSaysWhyItCannotRun) {
  const std::optional<std::string> cause = gpu::why_unavailable();
  if (!cause) GTEST_SKIP() << "there is a device";
  try {
    time_of_impact({}, {}, {.backend = Backend::cuda});
    ADD_FAILURE();
  } catch (const Error& error) {
    EXPECT_EQ(error.what(), *cause);
  }
  EXPECT_THROW(gpu::Pipeline(), Error);
}

TEST_P(DeviceBatch, AutoTakesALargeBatchToADeviceIfThereIsOne) {
  const std::vector<Query> queries(1U << 20U, {square(), square({.position = {9, 0}})});
  std::vector<Impact> results(queries.size());
  const BatchStats stats = time_of_impact(queries, results);
  EXPECT_EQ(stats.filter, queries.size());
  EXPECT_EQ(stats.device, gpu::why_unavailable() ? 0 : queries.size());
}

}  // namespace
}  // namespace osculate::test
