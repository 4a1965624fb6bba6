// What an engine's loop needs: a safe time, a slop, a depth, and one body against many.

#include "support.hpp"

namespace osculate::test {
namespace {

/// The state of two bodies that were moved to `t` in plain doubles.
Status status_after_moving(const Body& a, const Body& b, double t) {
  const auto moved = [t](const Body& body) {
    const Pose pose = pose_at(body.motion, t);
    return Body{body.shape, {.position = pose.position, .angle = pose.angle}};
  };
  return time_of_impact({moved(a), moved(b)}).status;
}

Settings with_slop(double slop) { return {.first = First::penetration, .slop = slop}; }

TEST(SafeTime, KeepsABodyOutOfASlopeWhereTheBracketDoesNot) {
  int inside_at_lo = 0;
  for (int i = 1; i <= 200; ++i) {
    const Body slope{Shape::half_plane({1, 0.001 * i}, {0, 0}), {.position = {100, 100}}};
    const Body box = square({.position = {100.1, 103},
                             .velocity = {0.7, -3.1},
                             .angle = 0.01 * i + 0.3,
                             .angular_velocity = 0.3});
    for (const std::optional<double> tolerance : {std::optional<double>(), std::optional(0.0)}) {
      const Impact impact = solve(slope, box, {.tolerance = tolerance});
      ASSERT_EQ(impact.status, Status::hit);
      EXPECT_TRUE(impact.t.lo - 1e-9 < impact.t_safe && impact.t_safe <= impact.t.lo);
      EXPECT_EQ(status_after_moving(slope, box, impact.t_safe), Status::miss);
      inside_at_lo += status_after_moving(slope, box, impact.t.lo) == Status::overlap ? 1 : 0;
    }
  }
  EXPECT_GT(inside_at_lo, 20);
}

TEST(SafeTime, ReachesTheWallWhileRestingOnTheFloor) {
  const Body level{Shape({tile(-2, 9, -1, 0), tile(5, 6, 0, 9)})};
  const Body box = square({.position = {0, 1}, .velocity = {7, 0}});
  const Impact impact = solve(level, box, penetration);
  EXPECT_NEAR(impact.t_safe, 4.0 / 7, 1e-9);
  EXPECT_EQ(status_after_moving(level, box, impact.t_safe), Status::hit);
}

TEST(SafeTime, AllowsForASquareThatUnderflows) {
  const Body point = dot_at({.position = {0, 1e-240}, .velocity = {0, -2e-70}, .acceleration = {0, 1e100}});
  const Impact impact = solve({Shape::half_plane({1e-240, 0}, {0, 0})}, point, {.window = {0, 1e-170}});
  EXPECT_TRUE(impact.status == Status::hit && pose_at(point.motion, impact.t_safe).position.y >= 0);
}

TEST(SafeTime, IsTheStartWhenThereIsNoOtherAndTheEndOnAMiss) {
  EXPECT_EQ(solve(ground(), dot_at({.position = {0, 2}, .velocity = {0, -1}}), {.window = {2, 3}}).t_safe, 2);
  EXPECT_EQ(solve(ground(), dot_at({.position = {0, 2}}), {.window = {2, 3}}).t_safe, 3);
}

TEST(Slop, LetsABodyAHairInsideSlideOrLeave) {
  const Body tiles{Shape({tile(-2, 2, -1, 0), tile(2, 9, -1, 0)})};
  for (const double rise : {-1e-17, 0.0, 1.0}) {
    const Body box = square({.position = {0, 1 - 0x1p-53}, .velocity = {5, rise}});
    EXPECT_EQ(solve(tiles, box, penetration).status, Status::overlap);
    EXPECT_EQ(solve(tiles, box, with_slop(1e-9)).status, Status::miss);
  }
}

TEST(Slop, CountsFromTheSurfaceOrFromTheStartingDepth) {
  const auto from = [](double y) {
    return solve(ground(), square({.position = {0, y}, .velocity = {0, -1}}), with_slop(0.25));
  };
  EXPECT_TRUE(is_hit(from(1.5), 0.75, "entering 1 -1 edge-edge"));
  EXPECT_TRUE(is_hit(from(0.5), 0.25, "entering 1 -1 edge-edge"));
  EXPECT_NEAR(from(0.5).t_safe, 0.25, 1e-9);
  // The starting depth is irrational, but the time of the hit is still a double.
  const Body tilted = square({.position = {0, 1}, .velocity = {0, -1}, .angle = 0.3});
  EXPECT_TRUE(is_hit(solve(ground(), tilted, with_slop(0.25)), 0.25, "entering 1 -1 vertex-edge"));
}

TEST(Slop, IsSoundWhenTheStartingDepthIsIrrational) {
  for (const double angle : {-0.1, -0.3, -0.5, -0.7, -1.1}) {
    const Body sinking{Shape::point({1, 0}), {.velocity = {0, -1}, .angle = angle}};
    const auto within = [&](Interval window) {
      return solve(ground(), sinking, {.window = window, .first = First::penetration, .slop = 0.0625});
    };
    EXPECT_TRUE(is_hit(within({0, 0.0625}), 0.0625, "entering 1 -1 vertex-edge"));
    EXPECT_TRUE(is_hit(within({-0.0625, 1}), 0, "entering 1 -1 vertex-edge"));
    const Body grazing{sinking.shape, {.velocity = {0, -1}, .acceleration = {0, 2}, .angle = angle}};
    const Impact graze = solve(ground(), grazing, with_slop(0.25));
    EXPECT_TRUE(graze.status == Status::miss && graze.depth_bound.value() < 1e-40);
  }
}

TEST(Slop, GivesARampsNormalAndNotThatOfItsBuriedFoot) {
  const Body level{Shape({tile(-5, 0, -1, 0), Part{{{0, -1}, {4, -1}, {4, 3}, {0, 0}}}})};
  const Impact impact =
      solve(level, square({.position = {-2, 1 - 0.9e-4}, .velocity = {2, 0}}), with_slop(1e-5));
  EXPECT_NEAR(impact.t.lo, 0.5, 1e-4);
  EXPECT_TRUE(near(impact.normal, {-0.6, 0.8}));
}

TEST(Slop, DoesNotOpenASeamToWhatHasNoWidth) {
  const Body tiles{Shape({tile(-2, 0, -1, 0), tile(0, 2, -1, 0)})};
  for (const Shape& thin : {Shape(), Shape::segment({0, 0}, {0, 1})}) {
    const Impact exact = solve(tiles, {thin, {.position = {0, 1}, .velocity = {0, -4}}}, with_slop(0x1p-10));
    EXPECT_TRUE(is_hit(exact, 0.25 + 0x1p-12, "entering 1 -1 vertex-edge"));
    const Impact beside =
        solve({thin, {.position = {5e-10, 1}, .velocity = {0, -4}}}, tiles, with_slop(1e-9));
    EXPECT_NEAR(beside.t_safe, 0.25, 1e-9);
    EXPECT_TRUE(near(beside.normal, {0, -1}));
  }
  EXPECT_EQ(solve(tiles, dot_at({.position = {-1, -1e-10}, .velocity = {2, 0}}), with_slop(1e-9)).status,
            Status::miss);
  // The only diagonal of a dart runs down from its notch.
  const Body dart{Shape::polygon({{0, -2}, {2, 1}, {0, 0}, {-2, 1}})};
  EXPECT_NEAR(solve(dart, dot_at({.position = {0, 1}, .velocity = {0, -4}}), with_slop(1e-9)).t.lo, 0.25,
              1e-9);
}

TEST(Slop, MeasuresAPointFromTheSurfaceHoweverThinThePieces) {
  const Body laminate{Shape({tile(-4, 4, 0, 0.125), tile(-4, 4, 0.125, 0.25)})};
  EXPECT_NEAR(solve(laminate, dot_at({.position = {0, 1}, .velocity = {0, -2}}), with_slop(0.1)).t.lo, 0.425,
              1e-9);
  const Body tiles{Shape({tile(-2, 0, -1, 0), tile(0, 2, -1, 0)})};
  EXPECT_NEAR(solve(tiles, dot_at({.position = {0, -0.25}, .velocity = {0, -1}}), with_slop(0.125)).t.lo,
              0.125, 1e-9);
  EXPECT_EQ(solve(tiles, dot_at({.position = {0, -0.25}, .velocity = {0, 1}}), with_slop(0.125)).status,
            Status::miss);
}

TEST(Slop, HoldsAPointAtRoundedSeamsAndAtCracksOfOneUlp) {
  const Body falling = dot_at({.position = {0, 1}, .velocity = {0, -4}});
  for (const double radius : {1e-9, 0.005, 0.01, 0.02}) {
    const Body tiles{Shape({{tile(-2, 0, -1, 0).vertices, radius}, {tile(0, 2, -1, 0).vertices, radius}})};
    EXPECT_NEAR(solve(tiles, falling, with_slop(0.01)).t.lo, (1.01 - radius) / 4, 2e-4) << radius;
  }
  const Body cracked{Shape({tile(-2, -1e-16, -1, 0), Part{{{-1e-16, -1}, {2, -1}, {2, 0}, {1e-16, 0}}}})};
  EXPECT_NEAR(solve(cracked, falling, with_slop(0.01)).t.lo, 0.2525, 1e-9);
  // A far corner's rounding leaves a wider crack.
  const Body on_a_plain{Shape({tile(-1e4, -1e-12, -9, 0), tile(1e-12, 2, -1, 0)})};
  EXPECT_NEAR(solve(on_a_plain, falling, with_slop(0.01)).t.lo, 0.2525, 1e-9);
  const Body under_a_ball{Shape({tile(-2, 0, -1, 0), tile(0, 2, -1, 0), Part{{{0, 2}}, 1.001}})};
  EXPECT_NEAR(solve(under_a_ball, falling, with_slop(0.01)).t.lo, 0.25275, 1e-9);
  const Body flush{Shape({tile(-2, 0, -1, 0), Part{{{0, -0.25}, {2, -0.25}}, 0.25}})};
  EXPECT_EQ(solve(flush, dot_at({.position = {-1, -0.001}, .velocity = {2, 0}}), with_slop(0.01)).status,
            Status::miss);
}

TEST(Slop, LetsCrossedSegmentsPartAndStopsASmallBallAtTheCore) {
  const Body wall{Shape::segment({-2, 0}, {2, 0})};
  EXPECT_EQ(
      solve(wall, {Shape::segment({-1, -0.001}, {1, 0.001}), {.velocity = {0, 1}}}, with_slop(0.01)).status,
      Status::miss);
  EXPECT_TRUE(is_hit(solve(wall, {Shape::circle({0, 1}, 0.005), {.velocity = {0, -2}}}, with_slop(0.01)), 0.5,
                     "entering 1 -1 vertex-edge"));
}

TEST(Slop, PlaysNoPartInFirstContact) {
  EXPECT_EQ(solve(ground(), square({.position = {0, 0.5}}), {.slop = 1}).status, Status::overlap);
}

TEST(Slop, DoesNotOpenASegmentToWhatHasNoDepth) {
  const Body wall{Shape::segment({0, -1}, {0, 1})};
  const Motion across{.position = {-1, 0}, .velocity = {2, 0}};
  EXPECT_TRUE(is_hit(solve(wall, dot_at(across), with_slop(1e-3)), 0.5, "entering 1 -1 vertex-edge"));
  EXPECT_TRUE(is_hit(solve(wall, {wall.shape, across}, with_slop(1e-3)), 0.5, "entering 1 -1 edge-edge"));
}

TEST(Depth, IsTheShortestWayOut) {
  const Impact boxes = solve(square(), square({.position = {-0.5, -1.75}}));
  EXPECT_TRUE(boxes.status == Status::overlap && boxes.depth == 0.25 && near(boxes.normal, {0, -1}));
  const Impact circles = solve({Shape::circle({0, 0}, 4)}, {Shape::circle({3, 4}, 2)});
  EXPECT_TRUE(circles.depth == 1 && near(circles.normal, {0.6, 0.8}));
  const Impact contained = solve(dot_at({.position = {0.25, 0}}), square());
  EXPECT_TRUE(contained.depth == 0.75 && near(contained.normal, {-1, 0}));
  const Impact concentric = solve({Shape::circle({0, 0}, 4)}, {Shape::circle({0, 0}, 2)});
  EXPECT_TRUE(concentric.depth == 6 && std::hypot(concentric.normal.x, concentric.normal.y) == 1);
}

TEST(Depth, IsResolvedFarBelowRounding) {
  EXPECT_EQ(solve(ground(), square({.position = {0, 1}}), {.separation = 1e-200}).depth, 1e-200);
  EXPECT_NEAR(solve(ground(), square({.position = {0, 1}, .angle = 1e-100})).depth, 1e-100, 1e-112);
}

TEST(FirstImpact, NamesTheEarliestBody) {
  const Body runner = dot_at({.velocity = {10, 0}});
  const std::vector<Body> others{square({.position = {8, 0}}), square({.position = {0, 5}}),
                                 square({.position = {4, 0}})};
  const FirstImpact first = first_impact(runner, others);
  EXPECT_TRUE(is_hit(first, 0.3, "entering 1 -1 vertex-edge") && first.body == 2U);
  EXPECT_NEAR(first.t_safe, 0.3, 1e-9);
  EXPECT_TRUE(first_impact(runner, {}).status == Status::miss && !first_impact(runner, {}).body);
}

TEST(FirstImpact, TellsApartHitsWithinOneTolerance) {
  const std::vector<Body> others{square({.position = {4 + 1e-12, 0}}), square({.position = {4, 0}}),
                                 square({.position = {4, 0}})};
  EXPECT_EQ(first_impact(dot_at({.velocity = {10, 0}}), others).body, 1U);
}

TEST(FirstImpact, PutsErrorsBeforeOverlapsBeforeHits) {
  std::vector<Body> others{square({.position = {4, 0}}), square({.position = {0.5, 0}}),
                           square({.position = {0.25, 0}})};
  const FirstImpact deepest = first_impact(dot_at({.velocity = {10, 0}}), others);
  EXPECT_TRUE(deepest.status == Status::overlap && deepest.body == 2U && deepest.depth == 0.75);
  others.push_back(square({.angle = NAN}));
  const FirstImpact refused = first_impact(dot_at({.velocity = {10, 0}}), others);
  EXPECT_TRUE(refused.status == Status::error && refused.body == 3U);
}

}  // namespace
}  // namespace osculate::test
