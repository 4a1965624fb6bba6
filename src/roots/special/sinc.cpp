#include "roots/special/arb_function.hpp"

#include <osculate/special_functions.hpp>

namespace osculate {
namespace {

using namespace detail;

/// The derivative of sinc whose order is the parameter.
class Sinc final : public ArbFunction {
 public:
  [[nodiscard]] Expression derivative(double parameter, const Expression& a) const override {
    return of(parameter + 1, a);
  }

  [[nodiscard]] std::optional<Expression> asymptotic_form(double parameter, Interval x,
                                                          bool /*is_small*/) const override {
    if ((x.lo <= 0 && x.hi >= 0) || parameter > 1) return std::nullopt;
    const Expression y = Expression::variable();
    const Expression value = sin_pi(y) / (Expression::pi() * y);
    return parameter == 0 ? value : (sin_pi(y + 0.5) - value) / y;
  }

 private:
  [[nodiscard]] ArbSeries at_point(double parameter, const ArbBall& x, int count, int bits) const override {
    const auto derivatives = static_cast<int>(parameter);
    return differentiated(series_at(arb_poly_sinc_pi_series, x, count + derivatives, bits), derivatives,
                          bits);
  }

  /// sinc x is the integral of cos(πxt) for t from 0 to 1. So its derivative of order n is at most πⁿ/(n +
  /// 1), and after an integration by parts, at most 2πⁿ⁻¹/|x|.
  static Number derivative_bound(int n, const Number& x) {
    const Dyadic nearest = x.absolute().lo;
    Number bound = nearest > n + 1 ? Number(0.6367) / Number(nearest, nearest) : Number(1) / (n + 1);
    for (int i = 0; i < n; ++i) bound = bound * 3.1416;
    return {-bound.hi, bound.hi};
  }

  [[nodiscard]] Number last_coefficient(double parameter, const Number& x,
                                        const std::array<std::vector<Number>, 2>& ends) const override {
    const auto k = static_cast<int>(ends[0].size() - 1);
    return over_factorial(derivative_bound(k + static_cast<int>(parameter), x), k);
  }

  [[nodiscard]] Number rough_values(double parameter, const Number& x,
                                    const std::array<Number, 2>& /*ends*/) const override {
    return derivative_bound(static_cast<int>(parameter), x);
  }
};

}  // namespace

Expression sinc(const Expression& a) {
  static const Sinc function;
  return function.of(0, a);
}

}  // namespace osculate
