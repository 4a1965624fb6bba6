// The shortcuts of the exact search must lose nothing.

#include "../tests/ccd/rigid2d/piece_search.hpp"
#include "generators.hpp"
#include "oracle.hpp"
#include "roots/exact/exp_poly_roots.hpp"

namespace osculate::test {
namespace {

/// Tiles of uneven widths on one side of y = 0. A few are round, thin, or stick out over that line.
std::vector<Part> draw_uneven_row(double side, bool thin) {
  std::vector<Part> parts;
  for (double x = 0; parts.size() < 12;) {
    const double next = x + draw_int(1, 8) / 4.0;
    const int kind = draw_int(0, 47);
    const double edge = -side * (kind == 1 ? 0.25 : kind == 2 ? 1e-9 : 0);
    parts.push_back({{{x, edge}, {next, edge}, {next, side}, {x, side}}});
    if (kind == 3 || kind == 4) parts.back() = {{{x, side / 2}}, kind == 3 ? 0.5 : 0.625};
    if (thin && kind > 24) parts.back() = {{{x, 0}, {next, 0}}};
    x = next;
  }
  return parts;
}

// Single parts are too small to get a separating line, so their earliest penetration is the reference.
TEST(Shortcuts, SeparatingLinesHideNoPenetration) {
  EXPECT_TRUE(check_fewer(3, [] {
    const std::vector<Part> floor = draw_uneven_row(-1, draw_int(0, 2) == 0);
    const std::vector<Part> rider = draw_uneven_row(1, false);
    const double depth = draw_int(0, 1) * 1e-3;
    const Motion slide{.position = {-16.0625, 0}, .velocity = {40, -1.5 * depth * draw_int(0, 1)}};
    const double never = 2;
    double earliest = never;
    for (const Part& below : floor) {
      for (const Part& above : rider) {
        const Searched pair = search_pieces({Shape({below})}, {Shape({above}), slide}, depth, First::contact);
        earliest = std::min(earliest, pair.penetration.value_or(never));
      }
    }
    const Searched whole = search_pieces({Shape(floor)}, {Shape(rider), slide}, depth);
    RC_ASSERT(std::abs(whole.penetration.value_or(never) - earliest) < 1e-9);
  }));
}

// The first root of cos(rate t) - level, down to ones that are nearly double.
TEST(Shortcuts, NewtonsMethodKeepsTheRootInItsBracket) {
  oracle::use_bits(4000);
  EXPECT_TRUE(rc::check([] {
    const double rate = 2 + draw_real(1);
    const double level = 1 - std::ldexp(1.25 + draw_real(0.25), -draw_int(0, 52));
    const auto f = std::make_shared<const detail::ExpPoly>(
        std::vector<detail::Wave>{{0, rate, {{1, 0}}}, {0, 0, {{-level, 0}}}});
    const oracle::Real truth = acos(oracle::Real(level)) / rate;
    detail::BudgetMeter budget;
    detail::Instant root = find_roots(f, {0, 3 / rate}, budget).at(0);
    for (int bits = draw_int(50, 80); bits < 1000; bits += draw_int(1, 400)) {
      root.refine(bits, budget);
      RC_ASSERT(root.hi() - root.lo() <= detail::power_of_two(-bits));
      RC_ASSERT(oracle::real_of(root.lo()) < truth && truth < oracle::real_of(root.hi()));
    }
  }));
}

// A point that is thrown along a floor, at any angle to it, while the floor may turn.
TEST(Shortcuts, TheBoundAlongAnAxisHoldsUnderAcceleration) {
  EXPECT_TRUE(rc::check([] {
    const Motion floor{.angle = draw_real(3), .angular_velocity = draw_int(0, 1) * draw_real(1)};
    const Motion thrown{.velocity = {draw_real(1), draw_real(1)},
                        .acceleration = {draw_real(9), draw_real(9)}};
    const detail::RelativeMotion motion(detail::ConstantSpin::of(floor), detail::ConstantSpin::of(thrown),
                                        {});
    const Vec2 axis = detail::unit({draw_real(1), draw_real(1)});
    const Interval bound = detail::MotionBounds(motion, {-1, 1}, 1).along(0, axis, {});
    for (const double t : {-1.0, -0.5, 0.5, 1.0}) {
      const double value = dot(point_at(floor, axis, t), point_at(thrown, {}, t));
      RC_ASSERT(bound.lo <= value && value <= bound.hi);
    }
  }));
}

}  // namespace
}  // namespace osculate::test
