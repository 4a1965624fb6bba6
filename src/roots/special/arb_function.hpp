#pragma once

#include "roots/expression/special_function.hpp"
#include "roots/special/arb.hpp"

namespace osculate::detail {

/// A special function whose Taylor coefficients Arb computes at single points.
///
/// Arb's own enclosures over a wide ball are too loose for a search. So the coefficients are computed at the
/// two ends of an interval, and one further coefficient is bounded all over it. Each lower coefficient is
/// then monotone, or else differs from its values at the ends by no more than the one above allows.
class ArbFunction : public SpecialFunction {
 public:
  using Number = Enclosure<Dyadic>;

  [[nodiscard]] std::vector<Number> taylor(double parameter, const Number& x, int order, int bits,
                                           BudgetMeter& budget) const final;

 protected:
  /// The first `count` coefficients at `x`, at a working precision of `bits`. They are not finite where the
  /// function is not analytic.
  [[nodiscard]] virtual ArbSeries at_point(double parameter, const ArbBall& x, int count, int bits) const = 0;

  /// Contains coefficient k all over `x`, where k is the last one of `ends`. Those are the coefficients at
  /// the two ends, and are finite. The default suits a function whose derivatives of order 2 and more are
  /// monotone.
  [[nodiscard]] virtual Number last_coefficient(double parameter, const Number& x,
                                                const std::array<std::vector<Number>, 2>& ends) const;

  /// Contains the function's values on `x`, which may be unbounded or leave the domain. `ends` contains the
  /// values at its ends, and is the whole line for an end where there is none.
  [[nodiscard]] virtual Number rough_values(double parameter, const Number& x,
                                            const std::array<Number, 2>& ends) const = 0;

  /// Arb is not asked for a point at or below this number.
  [[nodiscard]] virtual double lower_edge(double parameter) const {
    return domain(parameter) == Domain::everywhere ? -infinity : 0;
  }
  /// The work for one value in doubles, in the units of the budget.
  [[nodiscard]] virtual std::size_t cost() const { return 50; }

  /// x / k!.
  [[nodiscard]] static Number over_factorial(Number x, int k) {
    for (int i = 2; i <= k; ++i) x = x / i;
    return x;
  }

 private:
  [[nodiscard]] std::vector<Number> accurately_at(double parameter, const Dyadic& x, int count, int bits,
                                                  BudgetMeter& budget) const;
};

}  // namespace osculate::detail
