#include "generators.hpp"
#include "numeric/dyadic.hpp"
#include "numeric/lanes.hpp"

#include <osculate/chebyshev.hpp>
#include <osculate/gap.hpp>

#include <cmath>
#include <complex>

namespace osculate::test {
namespace {

using detail::Dyadic;

double draw_scaled() { return std::ldexp(draw_real(1), draw_int(-200, 200)); }

TEST(Numerics, ExactResultsRoundAsTheProcessorDoes) {
  EXPECT_TRUE(rc::check([] {
    const double x = draw_scaled();
    const double y = draw_scaled();
    const double z = draw_scaled();
    RC_ASSERT((Dyadic(x) * y + z).nearest() == std::fma(x, y, z));
    RC_ASSERT((Dyadic(x) * y - x * y).nearest() == std::fma(x, y, -(x * y)));
    RC_ASSERT(detail::square_root(std::abs(x), 200).nearest() == std::sqrt(std::abs(x)));
    RC_ASSERT((Dyadic(x) < Dyadic(y)) == (x < y));
  }));
}

TEST(Numerics, SineAndCosineKeepTheirBound) {
  EXPECT_TRUE(rc::check([] {
    const double x = std::ldexp(draw_real(1), draw_int(-2, 30));
    const detail::scalar::Turn fast = detail::scalar::turn_by(x);
    const detail::Complex precise = detail::exp_i(x, 100);
    const double bound = 0x1p-53 * (std::abs(x) <= 0x1p20 ? 4 : 4 + 2 * std::abs(x));
    RC_ASSERT(abs(precise.re - fast.cos).nearest() <= bound);
    RC_ASSERT(abs(precise.im - fast.sin).nearest() <= bound);
    RC_ASSERT(std::abs(precise.im.nearest() - std::sin(x)) <= 0x1p-52);
  }));
}

using Wide = std::complex<long double>;

Wide placed(const Motion& m, Vec2 r, long double t) {
  const auto wide = [](Vec2 v) { return Wide(v.x, v.y); };
  return wide(m.position) + wide(m.velocity) * t + wide(m.acceleration) * (t * t / 2) +
         std::polar(1.0L, m.angle + m.angular_velocity * t) * (wide(r) - wide(m.centre));
}

TEST(Numerics, AGapAndItsInterpolantHoldTheTrueValue) {
  EXPECT_TRUE(rc::check([] {
    const Query query = draw_general_query();
    const Vec2 from{draw_real(1), draw_real(1)};
    const Vec2 to{2, draw_real(1)};
    const Vec2 point{draw_real(1), draw_real(1)};
    const LinePointGap gap(from, to, query.a.motion, point, query.b.motion, 0.25);
    const double half = std::ldexp(1, draw_int(-20, 0));
    const Interpolant p = interpolate(gap, {0.5 - half, 0.5 + half}, draw_int(0, 40));
    for (int i = -16; i <= 16; ++i) {
      const double t = 0.5 + half * i / 16;
      const Wide start = placed(query.a.motion, from, t);
      const Wide way = placed(query.a.motion, to, t) - start;
      const long double truth =
          -std::imag(std::conj(way) * (placed(query.b.motion, point, t) - start)) / std::abs(way) - 0.25L;
      RC_ASSERT(gap.derivative(0, t).lo <= truth && truth <= gap.derivative(0, t).hi);
      long double sum = 0;
      for (std::size_t k = 0; k < p.coefficients.size(); ++k)
        sum += p.coefficients[k] * std::cos(k * std::acos(i / 16.0L));
      RC_ASSERT(std::abs(sum - truth) <= p.error);
    }
  }));
}

// With h = n t - m, the gap is a wave in h less the start of its own series, which has a root of known order.
TEST(Numerics, APlantedTangencyKeepsItsOrderAndItsTime) {
  EXPECT_TRUE(rc::check([] {
    const double n = draw_int(2, 40);
    const double m = draw_int(0, static_cast<int>(n));
    const double size = std::ldexp(draw_int(0, 1) == 0 ? 1 : -1, draw_int(-300, 300));
    const int order = draw_int(2, 4);
    const bool odd = order == 3;  // sin h - h; otherwise cos h - 1, and for order 4, + h²/2.
    const double curve = order == 4 ? 1 : 0;
    const Motion motion{.position = {0, size * (odd ? m : curve * m * m / 2 - 1)},
                        .velocity = {0, size * (odd ? -n : -curve * m * n)},
                        .acceleration = {0, size * curve * n * n},
                        .angle = -m,
                        .angular_velocity = n};
    const LinePointGap gap({1, 0}, {0, 0}, {}, odd ? Vec2{size, 0} : Vec2{0, size}, motion);
    const std::vector<GapRoot> roots = gap.roots({(m - 2) / n, (m + 3) / n}).value();
    RC_ASSERT(roots.size() == 1U);
    RC_ASSERT(roots[0].t.lo <= m / n && m / n <= roots[0].t.hi && !roots[0].depth_bound);
    RC_ASSERT(roots[0].term.order == order && roots[0].term.sign == ((order == 4) == (size > 0) ? 1 : -1));
  }));
}

}  // namespace
}  // namespace osculate::test
