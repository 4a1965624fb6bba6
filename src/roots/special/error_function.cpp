#include "numeric/elementary.hpp"
#include "roots/special/arb_function.hpp"

#include <osculate/special_functions.hpp>

namespace osculate {
namespace {

using namespace detail;

/// erf for the parameter 0, and erfc for the parameter 1.
class ErrorFunction final : public ArbFunction {
 public:
  [[nodiscard]] Expression derivative(double parameter, const Expression& a) const override {
    return (parameter == 0 ? 2 : -2) / sqrt(Expression::pi()) * exp(-(a * a));
  }

  // For y > 0, the error of the series of erfc y is at most its first omitted term, and has that term's sign
  // (DLMF 7.12(i)).
  [[nodiscard]] std::optional<Expression> asymptotic_form(double parameter, Interval x,
                                                          bool /*is_small*/) const override {
    if (x.lo <= 1 && x.hi >= -1) return std::nullopt;
    const Expression y = x.lo > 1 ? Expression::variable() : -Expression::variable();
    const Expression tail = exp(-(y * y)) / (y * sqrt(Expression::pi())) *
                            (1 - (1 - somewhere_between(0, 1.5) / (y * y)) / (2 * (y * y)));
    if (parameter == 0) return x.lo > 1 ? 1 - tail : tail - 1;
    return x.lo > 1 ? tail : 2 - tail;
  }

 private:
  [[nodiscard]] ArbSeries at_point(double parameter, const ArbBall& x, int count, int bits) const override {
    return series_at(parameter == 0 ? arb_hypgeom_erf_series : arb_hypgeom_erfc_series, x, count, bits);
  }

  // Coefficient k is 1/k times coefficient k - 1 of 2 exp(-z²)/√π. On a circle of radius r about a real y,
  // the real part of -z² is at most 2|y|r + r² - y². Cauchy's estimate then holds for any r.
  [[nodiscard]] Number last_coefficient(double /*parameter*/, const Number& x,
                                        const std::array<std::vector<Number>, 2>& ends) const override {
    using Functions = Elementary<double>;
    const auto n = static_cast<double>(ends[0].size() - 2);
    const double nearest = std::min(x.absolute().lo.enclosure().lo, 1e4);
    const double r = n / (nearest + std::sqrt(nearest * nearest + 2 * n));
    // The exponent falls as |y| grows past r, so the nearest y bounds it.
    const Enclosure<double> y = std::max(nearest, r);
    const Enclosure<double> twos =
        (y * r * 2 + Enclosure<double>(r) * r - y * y - Functions::log(r) * n) / Functions::log(2);
    const Dyadic bound = power_of_two(static_cast<int>(std::ceil(twos.hi)));
    return Number(-bound, bound) * 1.13 / (n + 1);
  }

  [[nodiscard]] Number rough_values(double parameter, const Number& /*x*/,
                                    const std::array<Number, 2>& ends) const override {
    return parameter == 0 ? intersection(Number(ends[0].lo, ends[1].hi), Number(-1, 1))
                          : intersection(Number(ends[1].lo, ends[0].hi), Number(0, 2));
  }
};

const ErrorFunction& error_function() {
  static const ErrorFunction function;
  return function;
}

}  // namespace

Expression erf(const Expression& a) { return error_function().of(0, a); }
Expression erfc(const Expression& a) { return error_function().of(1, a); }

}  // namespace osculate
