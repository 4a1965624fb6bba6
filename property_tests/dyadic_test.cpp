// Exact numbers of many limbs, against MPFR.

#include "generators.hpp"
#include "oracle.hpp"

#include "numeric/short_dyadic.hpp"

namespace osculate::test {
namespace {

using detail::Dyadic;
using oracle::real_of;

/// Its limbs are often all zeros or all ones, so that carries run far and sums cancel.
Dyadic draw_dyadic(int most_limbs) {
  std::vector<std::uint64_t> limbs(draw_int(0, most_limbs));
  for (std::uint64_t& limb : limbs) {
    const int kind = draw_int(0, 4);
    limb = kind == 0   ? 0
           : kind == 1 ? ~0ULL
           : kind == 2 ? 1ULL << draw_int(0, 63)
                       : std::bit_cast<std::uint64_t>(draw_real(1));
  }
  return {limbs, draw_int(0, 1) == 1, draw_int(0, 1) == 0 ? 64 * draw_int(-3, 3) : draw_int(-200, 200)};
}

// `Dyadic` is the judge here, and the next test holds it to MPFR.
TEST(Dyadics, ShortOnesAreExactUnlessTheyAreLost) {
  using detail::ShortDyadic;
  int lost = 0;
  EXPECT_TRUE(rc::check([&lost] {
    const int spread = draw_int(0, 3) == 0 ? 1080 : 70;
    std::vector<std::pair<ShortDyadic, Dyadic>> numbers;
    for (int i = 0; i < 4; ++i) {
      const double x =
          std::ldexp(i < 2 ? draw_real(1) : draw_int(-3, 3), std::min(draw_int(-spread, spread), 1000));
      numbers.emplace_back(x, x);
    }
    for (int i = 0; i < 12; ++i) {
      const auto [x, p] = numbers[draw_int(0, i + 3)];
      const auto [y, q] = numbers[draw_int(0, i + 3)];
      const int operation = draw_int(0, 2);
      numbers.emplace_back(operation == 0   ? x + y
                           : operation == 1 ? x - y
                                            : x * -y,
                           operation == 0   ? p + q
                           : operation == 1 ? p - q
                                            : p * -q);
      if (numbers.back().first.is_lost()) {
        RC_ASSERT(!numbers.back().first.is_at_least_zero() && !numbers.back().first.is_negative());
        RC_ASSERT(std::max(p.top_bit(), q.top_bit()) - std::min(p.low_bit(), q.low_bit()) > 440);
        ++lost;
        return;
      }
      const auto& [got, want] = numbers.back();
      RC_ASSERT(got.sign() == want.sign());
      RC_ASSERT(got.size_rounded_up() == abs(want).enclosure().hi);
      RC_ASSERT((got + y - got - y).is_zero() || (got + y - got - y).is_lost());
    }
  }));
  EXPECT_GT(lost, 0);
}

TEST(Dyadics, SumsProductsAndRoundingsAreExact) {
  oracle::use_bits(4000);
  EXPECT_TRUE(rc::check([] {
    const Dyadic x = draw_dyadic(draw_int(1, 10));
    const Dyadic y = draw_int(0, 3) == 0 ? x + draw_dyadic(1) : draw_dyadic(draw_int(1, 10));
    const oracle::Real p = real_of(x);
    const oracle::Real q = real_of(y);
    RC_ASSERT(real_of(x + y) == p + q && real_of(x - y) == p - q && real_of(x * y) == p * q);
    RC_ASSERT((x < y) == (p < q) && (x == y) == (p == q) && (x + y) - y == x);
    RC_ASSERT(x.nearest() == p.toDouble());
    RC_ASSERT(x.enclosure().lo == p.toDouble(MPFR_RNDD) && x.enclosure().hi == p.toDouble(MPFR_RNDU));
    RC_ASSERT(real_of(x.ceiling()) >= abs(p) && real_of(x.ceiling()) <= abs(p) * (1 + 0x1p-30));
    const int unit = draw_int(-200, 400);
    RC_ASSERT(real_of(to_multiple(x, unit, -1)) == ldexp(floor(ldexp(p, -unit)), unit));
    RC_ASSERT(real_of(to_multiple(x, unit, 1)) == ldexp(ceil(ldexp(p, -unit)), unit));
    if (!y.is_zero()) RC_ASSERT(abs(real_of(quotient(x, y, 100)) * q - p) <= abs(p) * 0x1p-100);
  }));
}

TEST(Dyadics, LongProductsAreExact) {
  oracle::use_bits(40'000);
  EXPECT_TRUE(check_fewer(10, [] {
    const Dyadic x = draw_dyadic(300);
    const Dyadic y = draw_dyadic(300);
    RC_ASSERT(real_of(x * y) == real_of(x) * real_of(y));
  }));
}

TEST(Dyadics, ExpIKeepsItsErrorBound) {
  oracle::use_bits(4000);
  EXPECT_TRUE(rc::check([] {
    Dyadic x = draw_dyadic(4);
    x.scale(draw_int(-1, 1) * draw_int(0, draw_int(0, 1) == 0 ? 6 : 300) - x.top_bit());
    const int bits = draw_int(53, draw_int(0, 1) == 0 ? 260 : 2000);
    const detail::Complex turn = exp_i(x, bits);
    const oracle::Real allowed = ldexp(oracle::Real(1), -bits);
    RC_ASSERT(abs(real_of(turn.re) - cos(real_of(x))) < allowed);
    RC_ASSERT(abs(real_of(turn.im) - sin(real_of(x))) < allowed);
  }));
}

}  // namespace
}  // namespace osculate::test
