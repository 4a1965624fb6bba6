#include "generators.hpp"
#include "numeric/dyadic.hpp"

#include <osculate/gap.hpp>

#include <cmath>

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
