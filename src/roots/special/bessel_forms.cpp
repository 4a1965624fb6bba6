#include "roots/special/bessel_forms.hpp"

#include "roots/expression/formula.hpp"

#include <osculate/special_functions.hpp>

#include <cmath>

namespace osculate::detail {
namespace {

/// K is √(π/2x) e⁻ˣ times the mean of (1 + T/2x)ᵖ, where p = ν - 1/2 and T has the gamma distribution of
/// shape ν + 1/2 (DLMF 10.32.8). That mean lies between 1 and the mean of exp(pT/2x), which is (1 - p/2x)^-(ν
/// + 1/2).
/// @pre ν >= 0 and x > ν.
Expression k_far_out(const Expression& nu, const Expression& x) {
  const Expression correction = exp(-(nu + 0.5) * log(1 - somewhere_between(0, nu - 0.5) / (2 * x)));
  return sqrt(Expression::pi() / (2 * x)) * exp(-x) * correction;
}

}  // namespace

std::optional<Expression> bessel_far_out(BesselKind kind, const BesselOrder& given, Interval x) {
  const auto& [nu, order] = given;
  const bool is_entire = (kind == BesselKind::j || kind == BesselKind::i) && order == std::floor(order);
  const bool is_mirrored = is_entire && x.hi < 0;
  if (!((is_mirrored ? -x.hi : x.lo) > std::abs(order) + 2)) return std::nullopt;
  const Expression y = is_mirrored ? -Expression::variable() : Expression::variable();
  if (kind == BesselKind::k) return k_far_out(nu, y);
  // J² + Y² is at most 2 / (π √(x² - ν²)) (Watson, Theory of Bessel Functions, section 13.74).
  if (kind != BesselKind::i)
    return somewhere_between(-1, 1) * sqrt(2 / (Expression::pi() * sqrt(y * y - nu * nu)));
  if (order < 0) return std::nullopt;
  // The Wronskian is I(ν) K(ν + 1) + I(ν + 1) K(ν) = 1/x (DLMF 10.28.2). The ratio r = I(ν + 1) / I(ν) is
  // below 1 (DLMF 10.37). So is that of the next order, and by the recurrence 1/r is that plus 2(ν + 1)/x.
  const Expression ratio = 1 - somewhere_between(0, 2 * (nu + 1)) / y;
  const Expression value = 1 / (y * (k_far_out(nu + 1, y) + ratio * k_far_out(nu, y)));
  return is_mirrored && std::fmod(order, 2) != 0 ? -value : value;
}

std::optional<Expression> bessel_near_zero(BesselKind kind, const BesselOrder& given, Interval x) {
  const auto& [nu, order] = given;
  if (!(x.lo >= 0 && x.hi > 0 && x.hi <= 0.75)) return std::nullopt;
  const Expression y = Expression::variable();
  const auto power = [&given](const Expression& base) { return exp(given.exact * log(base)); };
  // The terms of the power series fall by a factor of at least 4(ν + 1)/x², which is above 2.
  if (kind == BesselKind::j || kind == BesselKind::i) {
    if (order < -0.625) return std::nullopt;
    const Expression rest = somewhere_between(0, kind == BesselKind::j ? -1 : 2) * (y * y) / (4 * (nu + 1));
    return power(y) / (power(2) * gamma(nu + 1)) * (1 + rest);
  }
  // For order 0, the function less its logarithm is monotone up to 0.75. So is xᵛ times the function for K,
  // and for Y from order 1 (DLMF 10.6.6 and 10.29.4). Each lies between its limit at 0 and its value at the
  // upper end.
  const Expression at_end = kind == BesselKind::k ? kv(nu, x.hi) : yv(nu, x.hi);
  const Expression unit = kind == BesselKind::k ? Expression(1) : -2 / Expression::pi();
  if (order == 0) {
    // The limit is `unit` times log 2 less Euler's constant, which is 0.11593…
    return unit *
           (somewhere_between(somewhere_between(0.1159, 0.116), at_end / unit + log(Expression(x.hi))) -
            log(y));
  }
  if (kind == BesselKind::y && order < 1) return std::nullopt;
  return somewhere_between(unit * power(2) * gamma(nu) / 2, power(x.hi) * at_end) / power(y);
}

}  // namespace osculate::detail
