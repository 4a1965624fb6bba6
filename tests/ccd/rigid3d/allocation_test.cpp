#include "benchmarks/heap.hpp"

#include <osculate/space.hpp>

#include <gtest/gtest.h>

#include <array>
#include <cmath>

namespace osculate::space {
namespace {

TEST(SpaceFilter, AllocatesNothing) {
  const benchmark::HeapUse setting_up;
  const Body plank{Shape::box({2, 1, 0.1}), {.angular_velocity = {0.1, -0.5, 0.2}}};
  std::vector<Vec3> spiral;
  for (int k = 0; k < 300; ++k) {
    const double z = 1 - (k + 0.5) / 150;
    spiral.push_back(
        0.3 * Vec3{std::sqrt(1 - z * z) * std::cos(2.4 * k), std::sqrt(1 - z * z) * std::sin(2.4 * k), z});
  }
  const Shape box = Shape::box({0.2, 0.2, 0.2});
  const Shape dumbbell({Part{{{-0.3, 0, 0}}, 0.1}, Part{{{0.3, 0, 0}}, 0.1}});
  const Motion falling{.position = {1, 0, 1}, .velocity = {0, 0, -1}};
  const std::array<Query, 6> queries{{{plank, {box, {.position = {-1, 0, 1}}}},
                                      {plank, {box, falling}},
                                      {plank, {Shape::sphere({}, 0.2), falling}},
                                      {plank, {Shape::hull(spiral), falling}},
                                      {plank, {dumbbell, falling}},
                                      {{Shape::half_space({0, 0, 1}, 0), plank.motion}, {box, falling}}}};
  std::array<Impact, queries.size()> impacts;
  static_cast<void>(time_of_impact(queries[0]));  // The first call picks the instruction set.

  ASSERT_GT(setting_up.allocations(), 0U);

  const benchmark::HeapUse heap;
  for (const Backend backend : {Backend::simd, Backend::scalar})
    EXPECT_EQ(time_of_impact(queries, impacts, {.backend = backend, .threads = 1}).filter, queries.size());
  EXPECT_EQ(time_of_impact(queries[0]).status, Status::miss);
  for (std::size_t i = 1; i < queries.size(); ++i) EXPECT_EQ(time_of_impact(queries[i]).status, Status::hit);
  EXPECT_EQ(heap.allocations(), 0U);
}

TEST(SpaceFilter, AllocatesNothingForBodiesInTouch) {
  const Body floor{Shape::box({2, 2, 0.5})};
  const auto crate = [](double height, double speed) {
    return Body{
        Shape::box({0.3, 0.2, 0.25}),
        {.position = {0.1, 0.2, height}, .velocity = {0.3, 0, -speed}, .orientation = {1, 0, 0, 0.3}}};
  };
  const Settings with_slop{.first = First::penetration, .slop = 1e-3};
  const std::array<Query, 6> queries{{{floor, crate(1, 1)},
                                      {floor, crate(0.7, 0)},
                                      {floor, crate(0.75, 0)},
                                      {floor, crate(0.75 - 1e-15, 0)},
                                      {floor, crate(0.75, 0), with_slop},
                                      {floor, crate(0.75, 1), with_slop}}};
  std::array<Impact, queries.size()> impacts;
  static_cast<void>(time_of_impact(queries[0]));

  const benchmark::HeapUse heap;
  for (const Backend backend : {Backend::simd, Backend::scalar})
    EXPECT_EQ(time_of_impact(queries, impacts, {.backend = backend, .threads = 1}).filter, queries.size());
  EXPECT_EQ(heap.allocations(), 0U);
}

}  // namespace
}  // namespace osculate::space
