// These tests are a program of their own, since they replace the allocator.

#include "benchmarks/heap.hpp"
#include "benchmarks/large_scenes.hpp"
#include "numeric/dyadic.hpp"

#include <osculate/toi.hpp>

#include <gtest/gtest.h>

namespace osculate::benchmark {
namespace {

TEST(Memory, AListCostsAFewBytesForEachBodyThatIsNeverReached) {
  const std::vector<Body> boxes = line_of_boxes(10'000);
  for (const Method method : {Method::automatic, Method::spectral}) {
    const HeapUse heap;
    EXPECT_EQ(first_impact(runner_through(10'000), boxes, {}, method).body, 9'999U);
    EXPECT_LT(heap.peak_bytes(), 64 * boxes.size());
    EXPECT_LT(heap.allocations(), 1000U);
  }
}

TEST(Memory, AListKeepsFewModelsWhenEveryBodyIsHitAtOnce) {
  const std::vector<Body> boxes = line_of_boxes(3'000);
  const Body plank{Shape::box(7'000, 0.5), {.position = {0, 1.5}, .velocity = {0, -1}}};
  const HeapUse heap;
  EXPECT_EQ(first_impact(plank, boxes, {}, Method::spectral).body, 0U);
  EXPECT_LT(heap.peak_bytes(), 250 * boxes.size());
}

TEST(Memory, GrowsInProportionToTheStars) {
  const auto peak = [](int count) {
    const HeapUse heap;
    EXPECT_EQ(time_of_impact(thrown_stars(count), Method::spectral).status, Status::hit);
    return heap.peak_bytes();
  };
  EXPECT_LT(peak(10'000), 12 * peak(1'000));
}

TEST(Memory, ShortExactNumbersNeedNone) {
  const HeapUse heap;
  const detail::Complex turn = detail::exp_i(0.7, 128);
  EXPECT_EQ(dot(turn, turn).nearest(), 1);
  EXPECT_LE(heap.allocations(), 1U);  // The thread may register the destructor of its recent angles.
}

}  // namespace
}  // namespace osculate::benchmark
