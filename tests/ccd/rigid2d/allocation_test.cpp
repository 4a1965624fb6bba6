#include "benchmarks/heap.hpp"

#include <osculate/batch_arrays.hpp>

#include <gtest/gtest.h>

#include <array>
#include <cmath>

namespace osculate {
namespace {

TEST(Filter, AllocatesNothing) {
  const benchmark::HeapUse setting_up;
  const Body plank{Shape::box(2, 0.1), {.angular_velocity = 1}};
  const Shape box = Shape::box(0.2, 0.2);
  std::vector<Vec2> ring;
  std::vector<Vec2> star;
  for (int k = 0; k < 50; ++k) {
    ring.push_back(0.3 * Vec2{std::cos(k * 0.1256), std::sin(k * 0.1256)});
    star.push_back((k % 2 == 0 ? 1 : 0.5) * ring.back());
  }
  const Motion falling{.position = {1, 1}, .velocity = {0, -1}};
  const std::array<Query, 7> queries{{{plank, {box, {.position = {-1, 1}}}},
                                      {plank, {box, {.position = {1, 0.2}}}},
                                      {plank, {box, falling}},
                                      {plank, {box, falling}, {.first = First::penetration, .slop = 0.01}},
                                      {{plank.shape}, {box, falling}},
                                      {plank, {Shape::polygon(ring), falling}},
                                      {plank, {Shape::polygon(star), falling}}}};
  std::array<Impact, queries.size()> impacts;
  static_cast<void>(time_of_impact(queries[0]));  // The first call picks the instruction set.

  ASSERT_GT(setting_up.allocations(), 0U);

  const benchmark::HeapUse heap;
  EXPECT_EQ(time_of_impact(queries, impacts, {.threads = 1}).filter, queries.size());
  EXPECT_EQ(time_of_impact(queries[0]).status, Status::miss);
  EXPECT_EQ(time_of_impact(queries[1]).status, Status::overlap);
  for (std::size_t i = 2; i < queries.size(); ++i) EXPECT_EQ(time_of_impact(queries[i]).status, Status::hit);
  std::array<Contacts, 1> contacts;
  solve_batch({.count = 1,
               .a = {plank.shape},
               .b = {.shapes = box, .position = falling.position, .velocity = falling.velocity}},
              {.contacts = contacts}, {.threads = 1});
  EXPECT_EQ(contacts[0].size(), 2U);
  EXPECT_EQ(heap.allocations(), 0U);
}

}  // namespace
}  // namespace osculate
