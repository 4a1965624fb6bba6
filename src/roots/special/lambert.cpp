#include "roots/special/arb_function.hpp"

#include <osculate/special_functions.hpp>

namespace osculate {
namespace {

using namespace detail;

/// The derivative of W is completely monotone (Kalugin, Jeffrey and Corless, 2012), so all derivatives are
/// monotone.
class LambertW final : public ArbFunction {
 public:
  [[nodiscard]] Domain domain(double /*parameter*/) const override { return Domain::not_negative; }
  [[nodiscard]] double value_at_edge() const override { return -1; }

  [[nodiscard]] Expression derivative(double /*parameter*/, const Expression& a) const override {
    return exp(-lambertw(a)) / (1 + lambertw(a));
  }

  // For x >= e, W = log x - log W and 1 <= W <= log x. So W >= log x - log log x. With u = log log x / log x,
  // which is at most 1/e, that gives W <= log x - log log x - log(1 - u), and -log(1 - u) <= 2u.
  [[nodiscard]] std::optional<Expression> asymptotic_form(double /*parameter*/, Interval x,
                                                          bool is_small) const override {
    if (is_small || x.lo < 3) return std::nullopt;
    const Expression logarithm = log(Expression::variable());
    return logarithm - log(logarithm) + somewhere_between(0, 2) * log(logarithm) / logarithm;
  }

 private:
  [[nodiscard]] ArbSeries at_point(double /*parameter*/, const ArbBall& x, int count,
                                   int bits) const override {
    const SeriesFunction principal = [](arb_poly_t w, const arb_poly_t z, slong length, slong precision) {
      arb_poly_lambertw_series(w, z, 0, length, precision);
    };
    return series_at(principal, x, count, bits);
  }

  [[nodiscard]] Number rough_values(double /*parameter*/, const Number& x,
                                    const std::array<Number, 2>& ends) const override {
    // An upper end that has no value is infinite, or else at the branch point.
    return {std::max<Dyadic>(ends[0].lo, -1), x.hi < 0 ? std::min<Dyadic>(ends[1].hi, 0) : ends[1].hi};
  }

  /// The double just below -1/e.
  [[nodiscard]] double lower_edge(double /*parameter*/) const override { return -0.36787944117144233; }
};

}  // namespace

Expression lambertw(const Expression& a) {
  static const LambertW function;
  return function.of(0, a, a + exp(Expression(-1)));
}

}  // namespace osculate
