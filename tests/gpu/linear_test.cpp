#include "benchmarks/resident.hpp"
#include "ccd/linear/support.hpp"
#include "gpu/on_device.hpp"

namespace osculate::test {
namespace {

class Straight : public OnDevice {
 protected:
  template <class Primitives>
  static void expect_the_bits_of_the_cpu(const linear::Settings& settings) {
    const std::vector<Primitives> queries = mixed_primitives<Primitives>(scaled(2000));
    std::vector<Impact3> want(queries.size());
    std::vector<Impact3> got(queries.size());
    const BatchStats on_cpu = linear::time_of_impact(queries, want, settings);
    const BatchStats stats =
        linear::time_of_impact(queries, got, settings, {.backend = GetParam(), .device_memory = 1U << 20U});
    EXPECT_EQ(stats.device, on_cpu.filter);
    for (std::size_t i = 0; i < want.size(); ++i) ASSERT_TRUE(same_bits(got[i], want[i])) << i;

    benchmark::Resident resident(GetParam());
    const gpu::LinearQueries arrays = resident.upload_linear<Primitives>(queries, settings);
    const gpu::LinearResults results = resident.linear_results(queries.size());
    resident.pipeline().enqueue_linear(arrays, results, resident.stream());
    EXPECT_EQ(resident.pipeline().finish_linear(arrays, results, resident.stream()),
              on_cpu.precise + on_cpu.errors);
    const auto outcomes = resident.download(results.outcome, want.size());
    const auto safe = resident.download(results.t_safe, want.size());
    const auto times = resident.download(results.t, want.size());
    const auto normals = resident.download(results.normal, want.size());
    const auto weights = resident.download(results.weights, 4 * want.size());
    for (std::size_t i = 0; i < want.size(); ++i) {
      ASSERT_EQ(static_cast<Status>(outcomes[i]), want[i].status) << i;
      ASSERT_LE(safe[i], want[i].t_safe) << i;
      if (want[i].status != Status::hit) continue;
      ASSERT_TRUE(times[i] == want[i].t && normals[i] == want[i].normal) << i;
      ASSERT_TRUE(std::ranges::equal(want[i].weights, std::span(&weights[4 * i], 4))) << i;
    }
  }
};
OSCULATE_ON_BOTH_EXECUTORS(Straight);

TEST_P(Straight, GivesTheBitsOfTheCpu) {
  for (const double separation : {0.0, 0.01}) {
    expect_the_bits_of_the_cpu<linear::VertexFace>({separation});
    expect_the_bits_of_the_cpu<linear::EdgeEdge>({separation});
  }
}

TEST_P(Straight, TakesVerticesByIndex) {
  benchmark::Resident resident(GetParam());
  gpu::LinearQueries queries{
      .count = 3,
      .start = resident.upload<Vec3>({{0, 0, 0}, {4, 0, 0}, {0, 4, 0}, {1, 1, 1}, {2, 2, 1}}),
      .end = resident.upload<Vec3>({{0, 0, 0}, {4, 0, 0}, {0, 4, 0}, {1, 1, -1}, {2, 2, -1}}),
      .vertices = 5,
      .index = resident.upload<std::uint32_t>({3, 0, 1, 2, 4, 0, 1, 2, 3, 0, 1, 5})};
  const gpu::LinearResults all = resident.linear_results(3);
  const gpu::LinearResults results{all.outcome, all.t_safe};
  using enum gpu::Outcome;
  resident.pipeline().enqueue_linear(queries, results, resident.stream());
  EXPECT_EQ(resident.download(results.outcome, 3), (std::vector{hit, undecided, error}));
  EXPECT_EQ(resident.pipeline().finish_linear(queries, results, resident.stream()), 1);
  EXPECT_EQ(resident.download(results.outcome, 3), (std::vector{hit, hit, error}));
  EXPECT_THROW(resident.pipeline().enqueue_linear(queries, {}), Error);
  queries.settings.separation = -1;
  EXPECT_THROW(resident.pipeline().enqueue_linear(queries, results), Error);
}

TEST_P(Straight, AMeshGetsTheStepOfTheCpu) {
  const benchmark::Sheets sheets(GetParam() == Backend::cuda ? 200 : 8, 2);
  EXPECT_TRUE(same_bits(largest_safe_step(sheets.mesh(), {}, {.backend = GetParam()}),
                        largest_safe_step(sheets.mesh())));
}

}  // namespace
}  // namespace osculate::test
