#include "special_oracle.hpp"

namespace osculate::oracle {
namespace {

/// Past this argument, Hankel's series reach more bits than any test has.
constexpr double far_out = 2000;

/// Runs `compute` on `x` with room for cancellation: 3 bits for each unit of x, and twice the present bits.
Real with_more_bits(const Real& x, const Function& compute) {
  const auto bits = static_cast<int>(Real::get_default_prec());
  use_bits(2 * bits + 200 + 3 * static_cast<int>(std::min(far_out, abs(x).toDouble())));
  Real wide = x;
  Real result = compute(wide.setPrecision(static_cast<int>(Real::get_default_prec())));
  use_bits(bits);
  return result.setPrecision(bits);
}

/// The power series of J for a sign of -1, and of I for 1. @pre The order is no negative integer.
Real power_series(const Real& order, const Real& x, int sign) {
  Real term = pow(x / 2, order) / tgamma(order + 1);
  Real sum = term;
  for (int k = 1; k < abs(x) + abs(order) + 2 || abs(term) > ldexp(abs(sum), -Real::get_default_prec());
       ++k) {
    term *= sign * x * x / (4 * k * (order + k));
    sum += term;
  }
  return sum;
}

/// The sums of the terms of Hankel's series, by their index modulo 4.
std::array<Real, 4> hankel_sums(double order, const Real& x) {
  std::array<Real, 4> sums{1, 0, 0, 0};
  Real term = 1;
  for (int k = 1; abs(term) > ldexp(Real(1), -Real::get_default_prec() / 2) && k < far_out; ++k) {
    term *= (4 * sqr(Real(order)) - sqr(Real(2 * k - 1))) / (8 * k * x);
    sums[k % 4] += term;
  }
  return sums;
}

/// J far out, or with a quarter turn less, Y.
Real oscillating(double order, const Real& x, int quarter_turns) {
  const std::array<Real, 4> s = hankel_sums(order, x);
  const Real phase = x - (Real(order) + 0.5 + quarter_turns) * mpfr::const_pi() / 2;
  return sqrt(2 / (mpfr::const_pi() * x)) * ((s[0] - s[2]) * cos(phase) - (s[1] - s[3]) * sin(phase));
}

}  // namespace

Real bessel_j(double order, const Real& x) {
  if (x < 0) return bessel_j(order, -x) * (std::fmod(order, 2) == 0 ? 1 : -1);
  if (order == std::floor(order) && x <= far_out) return besseljn(static_cast<long>(order), x);
  return with_more_bits(x, [order](const Real& y) {
    return y > far_out ? oscillating(order, y, 0) : power_series(order, y, -1);
  });
}

Real bessel_j_of_fraction(int numerator, int denominator, const Real& x) {
  return with_more_bits(x, [=](const Real& y) { return power_series(Real(numerator) / denominator, y, -1); });
}

Real bessel_y(double order, const Real& x) {
  if (order == std::floor(order) && x <= far_out) return besselyn(static_cast<long>(order), x);
  return with_more_bits(x, [order](const Real& y) {
    if (y > far_out) return oscillating(order, y, 1);
    const Real angle = order * mpfr::const_pi();
    return (power_series(order, y, -1) * cos(angle) - power_series(-order, y, -1)) / sin(angle);
  });
}

Real bessel_i(double order, const Real& x) {
  if (x < 0) return bessel_i(order, -x) * (std::fmod(order, 2) == 0 ? 1 : -1);
  return with_more_bits(x, [order](const Real& y) {
    if (y <= far_out) return power_series(order == std::floor(order) ? std::abs(order) : order, y, 1);
    const std::array<Real, 4> s = hankel_sums(order, y);
    return exp(y) / sqrt(2 * mpfr::const_pi() * y) * (s[0] - s[1] + s[2] - s[3]);
  });
}

Real bessel_k(double order, const Real& x) {
  // K of whole order is a limit. An order this near gives it to the present bits.
  const int nearness = static_cast<int>(Real::get_default_prec()) + 40;
  return with_more_bits(x, [=](const Real& y) {
    if (y > far_out) {
      const std::array<Real, 4> s = hankel_sums(order, y);
      return exp(-y) * sqrt(mpfr::const_pi() / (2 * y)) * (s[0] + s[1] + s[2] + s[3]);
    }
    const Real near = Real(order) + ldexp(Real(1), -nearness);
    return mpfr::const_pi() / 2 * (power_series(-near, y, 1) - power_series(near, y, 1)) /
           sin(near * mpfr::const_pi());
  });
}

Real lambert_w(const Real& x) {
  // w eʷ is convex and rising here, so Newton's method falls to the root from any point above it.
  return with_more_bits(x, [](const Real& y) {
    for (Real w = log1p(y);;) {
      const Real next = w - (w - y * exp(-w)) / (1 + w);
      if (!(next < w)) return w;
      w = next;
    }
  });
}

}  // namespace osculate::oracle
