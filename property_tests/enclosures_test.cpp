// Every enclosure holds the oracle's value.

#include "generators.hpp"
#include "numeric/dyadic.hpp"
#include "numeric/simd/lanes.hpp"
#include "oracle.hpp"

#include <osculate/osculate.hpp>

#include <cmath>

namespace osculate::test {
namespace {

using oracle::holds;
using oracle::Real;
using oracle::real_of;

TEST(Enclosures, OfSineAndCosine) {
  EXPECT_TRUE(rc::check([] {
    oracle::use_bits(1200);
    const double x = std::ldexp(draw_real(1), draw_int(-2, 30));
    const detail::scalar::Turn fast = detail::scalar::turn_by(x);
    const double bound = 0x1p-53 * (std::abs(x) <= 0x1p20 ? 4 : 4 + 2 * std::abs(x));
    RC_ASSERT(abs(cos(Real(x)) - fast.cos) <= bound && abs(sin(Real(x)) - fast.sin) <= bound);

    const double far = std::ldexp(x, draw_int(-200, 200));
    const int bits = draw_int(53, 900);
    const detail::Complex precise = detail::exp_i(far, bits);
    RC_ASSERT(ldexp(abs(cos(Real(far)) - real_of(precise.re)), bits) <= 1);
    RC_ASSERT(ldexp(abs(sin(Real(far)) - real_of(precise.im)), bits) <= 1);
  }));
}

struct Gaps {
  Query query = draw_general_query();
  Vec2 from{draw_real(1), draw_real(1)};
  Vec2 to{2, draw_real(1)};
  Vec2 point{draw_real(1), draw_real(1)};
  LinePointGap ours{from, to, query.a.motion, point, query.b.motion, 0.25};
  oracle::Function truth = [this](const Real& t) { return oracle::height(query, from, to, point, t) - 0.25; };
};

TEST(Enclosures, OfAGapAndItsDerivatives) {
  EXPECT_TRUE(rc::check([] {
    oracle::use_bits(1200);
    const Gaps gaps;
    const int order = draw_int(0, 9);
    const double t = std::ldexp(draw_real(1), draw_int(-4, 10));
    const Real value = oracle::derivative(gaps.truth, order, t);
    RC_ASSERT(holds(gaps.ours.derivative(order, t), value));
    RC_ASSERT(abs(value) <= gaps.ours.bound(order, {t - std::abs(draw_real(1)), t + 0x1p-20}));
    RC_ASSERT(gaps.ours.classify(t) == (LeadingTerm{0, sgn(gaps.truth(t))}));
  }));
}

TEST(Enclosures, OfAnInterpolant) {
  EXPECT_TRUE(rc::check([] {
    oracle::use_bits(128);
    const Gaps gaps;
    const double half = std::ldexp(1, draw_int(-20, 0));
    const Interpolant p = interpolate(gaps.ours, {0.5 - half, 0.5 + half}, draw_int(0, 40));
    for (int i = -8; i <= 8; ++i) {
      Real sum = 0;
      Real term = 1;
      Real last = i / 8.0;
      for (const double c : p.coefficients) {
        sum += c * term;
        last = i / 4.0 * term - last;
        swap(last, term);
      }
      RC_ASSERT(abs(sum - gaps.truth(0.5 + half * i / 8)) <= p.error);
    }
  }));
}

TEST(Enclosures, OfRoots) {
  EXPECT_TRUE(rc::check([] {
    oracle::use_bits(128);
    const Gaps gaps;
    const std::vector<GapRoot> roots = gaps.ours.roots({0, 2}).value();
    for (const GapRoot& root : roots) RC_ASSERT(gaps.truth(root.t.lo) * gaps.truth(root.t.hi) <= 0);
    const int start = sgn(gaps.truth(0));
    for (int i = 1; i <= 32; ++i) {
      int sign = start;
      for (const GapRoot& root : roots) sign = root.t.hi < i / 16.0 ? root.term.sign : sign;
      RC_ASSERT(sgn(gaps.truth(i / 16.0)) == sign);
    }
  }));
}

TEST(Enclosures, OfTheDistanceOfTwoBodies) {
  EXPECT_TRUE(check_fewer(3, [] {
    oracle::use_bits(448);
    Query query = draw_general_query();
    query.settings = {};
    const double t = draw_real(0.5);
    const auto truth = [&](const Real& at) { return oracle::clearance(query, at); };
    const GapSample sample = gap_at(query.a, query.b, t, 2);
    if (truth(t) <= 0) return RC_ASSERT(sample.value.lo <= 0);
    RC_ASSERT(holds(sample.value, truth(t)));
    // Where two pairs of features are equally near, the distance has a corner.
    const Real second = oracle::derivative(truth, 2, t);
    RC_ASSERT(abs(second) > 1e20 || holds(sample.derivatives[2], second));
  }));
}

}  // namespace
}  // namespace osculate::test
