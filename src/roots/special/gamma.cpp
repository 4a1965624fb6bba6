// Arb computes log Γ of positive numbers only. The poles of Γ come from the sine in the reflection formula,
// Γ(a) Γ(1 - a) = π / sin πa, so the root finder treats them as those of any quotient.

#include "roots/special/arb_function.hpp"

#include <osculate/special_functions.hpp>

namespace osculate {
namespace {

using namespace detail;

/// The derivative of log Γ whose order is the parameter, for positive arguments. Its callers see to that.
/// Each derivative from the second on has one sign there (DLMF 5.15.1), so those from the first on are
/// monotone.
class LogGamma final : public ArbFunction {
 public:
  [[nodiscard]] Expression derivative(double parameter, const Expression& a) const override {
    return of(parameter + 1, a);
  }

  // For x > 0, the error of Stirling's series is at most its first omitted term, and has that term's sign
  // (DLMF 5.11(ii)).
  [[nodiscard]] std::optional<Expression> asymptotic_form(double parameter, Interval x,
                                                          bool /*is_small*/) const override {
    if (x.lo <= 1 || parameter > 1) return std::nullopt;
    const Expression y = Expression::variable();
    if (parameter == 1) return log(y) - 0.5 / y - somewhere_between(0, 1) / (12 * (y * y));
    return (y - 0.5) * log(y) - y + log(2 * Expression::pi()) / 2 +
           (1 - somewhere_between(0, 1) / (30 * (y * y))) / (12 * y);
  }

 private:
  [[nodiscard]] ArbSeries at_point(double parameter, const ArbBall& x, int count, int bits) const override {
    const auto derivatives = static_cast<int>(parameter);
    return differentiated(series_at(arb_poly_lgamma_series, x, count + derivatives, bits), derivatives, bits);
  }

  // log Γ is convex, and its least value is -0.12149.
  [[nodiscard]] Number rough_values(double parameter, const Number& x,
                                    const std::array<Number, 2>& ends) const override {
    if (parameter > 1) return Number::whole();
    if (parameter == 1 || x.lo >= 2) return {ends[0].lo, ends[1].hi};
    return {-0.1215, std::max(ends[0].hi, ends[1].hi)};
  }

  [[nodiscard]] double lower_edge(double /*parameter*/) const override { return 0; }
  [[nodiscard]] std::size_t cost() const override { return 150; }
};

/// The parts of Γ(a): `condition` is negative where the reflection formula is used.
struct Reflection {
  explicit Reflection(const Expression& a)
      // Any cut between 0 and 1 would do. This one is unlikely to be a root of anything.
      : condition(a - 0.4140625), sine(sin_pi(select(condition, 0.5, a))) {
    static const LogGamma function;
    log_gamma = function.of(0, select(condition, a, 1 - a));
  }

  Expression condition;
  Expression sine;       ///< sin πa, or 1 where there is no reflection.
  Expression log_gamma;  ///< Of 1 - a, or of a where there is no reflection.
};

}  // namespace

Expression gamma(const Expression& a) {
  const Reflection parts(a);
  return exp(select(parts.condition, parts.log_gamma, -parts.log_gamma)) *
         select(parts.condition, 1, Expression::pi()) / parts.sine;
}

Expression gammaln(const Expression& a) {
  const Reflection parts(a);
  return select(parts.condition, parts.log_gamma,
                log(Expression::pi()) - parts.log_gamma - log(abs(parts.sine)));
}

}  // namespace osculate
