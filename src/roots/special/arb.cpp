#include "roots/special/arb.hpp"

#include <memory>

namespace osculate::detail {
namespace {

static_assert(sizeof(mp_limb_t) == sizeof(std::uint64_t));

/// Exponents past this one count as infinite, or as zero. An `Enclosure` has room for twice as much.
constexpr slong furthest_exponent = 1 << 27;

/// A bound on `x`: a lower one for a `direction` of -1, and an upper one for 1.
Dyadic bound_on(const arf_t x, int direction) {
  if (arf_is_zero(x) != 0) return {};
  const int sign = arf_sgn(x);
  if (arf_cmpabs_2exp_si(x, furthest_exponent) > 0)
    return sign == direction ? dyadic_infinity() * sign : power_of_two(furthest_exponent) * sign;
  if (arf_cmpabs_2exp_si(x, -furthest_exponent) < 0)
    return sign == direction ? power_of_two(-furthest_exponent) * sign : Dyadic();
  // The mantissa is a fraction from 1/2 to 1, in whole limbs.
  mp_srcptr limbs = nullptr;
  mp_size_t count = 0;
  ARF_GET_MPN_READONLY(limbs, count, x);
  return {std::vector<std::uint64_t>(limbs, limbs + count), sign < 0,
          static_cast<int>(fmpz_get_si(ARF_EXPREF(x)) - 64 * count)};
}

struct ClearPolynomial {
  void operator()(arb_poly_struct* p) const { arb_poly_clear(p); }
};

}  // namespace

ArbBall::ArbBall(const Dyadic& x) : ArbBall() {
  if (x.is_zero()) return;
  const std::vector<mp_limb_t> limbs(x.limbs().begin(), x.limbs().end());
  arf_set_mpn(arb_midref(&ball_), limbs.data(), std::ssize(limbs), x.sign() < 0 ? 1 : 0);
  arb_mul_2exp_si(&ball_, &ball_, x.low_bit());
}

Enclosure<Dyadic> ArbBall::enclosure(int bits) const {
  if (arb_is_finite(&ball_) == 0) return Enclosure<Dyadic>::whole();
  ArbBall lo;
  ArbBall hi;
  arb_get_lbound_arf(arb_midref(&lo.ball_), &ball_, bits);
  arb_get_ubound_arf(arb_midref(&hi.ball_), &ball_, bits);
  return {bound_on(arb_midref(&lo.ball_), -1), bound_on(arb_midref(&hi.ball_), 1)};
}

ArbSeries series_at(SeriesFunction f, const ArbBall& x, int count, int bits) {
  arb_poly_t series;
  arb_poly_init(series);
  const std::unique_ptr<arb_poly_struct, ClearPolynomial> owner(series);
  arb_poly_set_coeff_si(series, 1, 1);
  arb_poly_set_coeff_arb(series, 0, x);
  f(series, series, count, bits);
  ArbSeries result(count);
  for (int k = 0; k < count; ++k) arb_poly_get_coeff_arb(result[k], series, k);
  return result;
}

ArbSeries differentiated(ArbSeries series, int derivatives, int bits) {
  for (int i = 0; i < derivatives; ++i) {
    series.erase(series.begin());
    for (std::size_t k = 0; k < series.size(); ++k) arb_mul_ui(series[k], series[k], k + 1, bits);
  }
  return series;
}

void clean_up_arb_at_thread_exit() {
  thread_local const std::shared_ptr<void> guard(nullptr, [](void* /*nothing*/) { flint_cleanup(); });
}

}  // namespace osculate::detail
