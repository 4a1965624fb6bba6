// Holds the proof of a hit in space to its bounds on wide brackets. The filter's own brackets are so narrow
// that the terms for rounding would hide a missing term for the motion.

#include "generators.hpp"

#include "ccd/rigid3d/advance/drift.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace osculate::space::hit_proof_test {
namespace {

using namespace detail::rigid3d;
using test::draw_int;
using test::draw_real;

Approach approach_at(const Body& a, const Body& b, double t) {
  const Settings settings{.window = {t, 1}};
  const std::optional<Approach> approach =
      approach_at_start({{ShapeData::of(a.shape).only_table(), ShapeData::of(b.shape).only_table()},
                         {&a.motion, &b.motion},
                         &settings});
  RC_ASSERT(approach.has_value());
  return approach.value_or(Approach{});
}

Motion draw_motion() {
  const auto vector = [](double most) { return Vec3{draw_real(most), draw_real(most), draw_real(most)}; };
  return {.position = vector(3),
          .velocity = vector(1),
          .acceleration = vector(1),
          .orientation = {1, draw_real(1), draw_real(1), draw_real(1)},
          .angular_velocity = vector(8),
          .centre = vector(1)};
}

TEST(SpaceHitProof, VerticesAndDirectionsStayWithinTheirDrift) {
  EXPECT_TRUE(test::check_fewer(1, [] {
    const Body a{Shape::box({1, 0.5, 0.25}), draw_motion()};
    const Body b{Shape::box({0.5, 2, 1}), draw_motion()};
    const double width = std::ldexp(1, -draw_int(2, 40));
    const Approach start = approach_at(a, b, 0);
    const Approach end = approach_at(a, b, width);
    const Drift drift(start, width);
    for (std::uint32_t vertex = 0; vertex < 8; ++vertex)
      RC_ASSERT(length(end.place(1, vertex) - start.place(1, vertex)) <= drift.shift);
    RC_ASSERT(length(end.turn.x - start.turn.x) <= drift.turn);
  }));
}

// A point falls towards a box's top face while it brakes, so it may turn back within the bracket.
TEST(SpaceHitProof, AProvedHitCrossesWithinItsBracket) {
  int proved = 0;
  EXPECT_TRUE(test::check_fewer(1, [&proved] {
    const double tolerance = std::ldexp(1, -draw_int(6, 12));
    const double height = (0.5 + draw_real(1)) * tolerance;
    const double braking = (0.5 + draw_real(0.5)) / tolerance;
    const Body box{Shape::box({1, 1, 1})};
    const Body point{
        Shape::sphere({}, 0),
        {.position = {0, 0, 1 + height}, .velocity = {0, 0, -1}, .acceleration = {0, 0, braking}}};
    Approach approach = approach_at(box, point, 0);
    approach.axis = {0, 0, 1};
    approach.safe = 0;
    approach.tolerance = tolerance;
    // The window is the bracket, in which the speed is at most 1.
    approach.end = tolerance;
    approach.most_speed = 1;

    Verdict impact;
    if (!prove_hit(approach, tops_of(approach), impact)) return;
    ++proved;
    RC_ASSERT(height > 0);
    RC_ASSERT(height + impact.t.hi * (braking * impact.t.hi / 2 - 1) < 0);
  }));
  EXPECT_GT(proved, 0);
}

}  // namespace
}  // namespace osculate::space::hit_proof_test
