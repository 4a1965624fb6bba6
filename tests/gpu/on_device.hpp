#pragma once

#include "benchmarks/workloads.hpp"
#include "support.hpp"

#include <osculate/generate.hpp>
#include <osculate/gpu.hpp>

#include <cstdlib>

namespace osculate::test {

/// Each test runs on the host executor, and on a device if there is one.
class OnDevice : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    const std::optional<std::string> cause =
        GetParam() == Backend::cuda ? gpu::why_unavailable() : std::nullopt;
    if (!cause) return;
    if (std::getenv("OSCULATE_NEEDS_DEVICE") != nullptr) FAIL() << *cause;
    GTEST_SKIP() << *cause;
  }

  /// A device is given many more queries.
  static std::size_t scaled(std::size_t count) { return GetParam() == Backend::cuda ? 50 * count : count; }

  /// Answers the queries, and expects what the CPU says.
  static BatchStats solve_both_ways(std::span<const Query> queries, std::size_t memory = 0) {
    std::vector<Impact> want(queries.size());
    std::vector<Impact> got(queries.size());
    time_of_impact(queries, want, {.backend = Backend::simd});
    const BatchStats stats = time_of_impact(queries, got, {.backend = GetParam(), .device_memory = memory});
    EXPECT_EQ(stats.filter + stats.spectral + stats.precise + stats.errors, queries.size());
    for (std::size_t i = 0; i < queries.size() && !HasFailure(); ++i)
      EXPECT_TRUE(agree(got[i], want[i])) << "query " << i;
    return stats;
  }
};

#define OSCULATE_ON_BOTH_EXECUTORS(Suite)                                                  \
  INSTANTIATE_TEST_SUITE_P(Gpu, Suite, testing::Values(Backend::cuda_host, Backend::cuda), \
                           [](const auto& run) { return run.param == Backend::cuda ? "cuda" : "host"; })

/// The same body, with a part inside or beside it so that it has no hull, and goes straight to the Chebyshev
/// pass.
inline Body without_hull(const Body& body) {
  std::vector<Part> parts(body.shape.parts().begin(), body.shape.parts().end());
  Vec2 sum;
  for (const Vec2 vertex : parts[0].vertices) sum = sum + vertex;
  parts.push_back({{sum * (1.0 / static_cast<double>(parts[0].vertices.size()))}});
  return {Shape(std::move(parts)), body.motion};
}

}  // namespace osculate::test
