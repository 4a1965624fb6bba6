#pragma once

// How the root finder sees a function that another library computes. The collision library thereby has no
// dependency on that library.

#include "numeric/enclosure.hpp"
#include "roots/expression/formula.hpp"

#include <vector>

namespace osculate::detail {

/// A family of real analytic functions with one parameter, such as the order of a Bessel function. Formulas
/// keep a pointer to it, so it must be a static object.
class SpecialFunction {
 public:
  /// Where the function has a value, in terms of its node's critical operand.
  enum class Domain : std::uint8_t { everywhere, not_negative, positive };

  SpecialFunction() = default;
  SpecialFunction(const SpecialFunction&) = delete;
  SpecialFunction(SpecialFunction&&) = delete;
  SpecialFunction& operator=(const SpecialFunction&) = delete;
  SpecialFunction& operator=(SpecialFunction&&) = delete;
  virtual ~SpecialFunction() = default;

  [[nodiscard]] virtual Domain domain(double /*parameter*/) const { return Domain::everywhere; }
  /// The value where the critical operand is zero, if the domain is `not_negative`.
  [[nodiscard]] virtual double value_at_edge() const { return 0; }

  /// Element k contains f⁽ᵏ⁾/k! at every point of `x` that is in the domain, for k up to `order`. If `x`
  /// holds a point where the function is not analytic, the elements after the first must be unbounded.
  [[nodiscard]] virtual std::vector<Enclosure<Dyadic>> taylor(double parameter, const Enclosure<Dyadic>& x,
                                                              int order, int bits,
                                                              BudgetMeter& budget) const = 0;

  /// The derivative at `a`.
  [[nodiscard]] virtual Expression derivative(double parameter, const Expression& a) const = 0;

  /// A formula in the variable that equals the function all over `x` and shows its dominant term there, with
  /// the error term written by `somewhere_between`. It is asked for where the argument tends to infinity, or
  /// with `is_small`, to zero. The result is empty if no such formula is known to hold on `x`.
  [[nodiscard]] virtual std::optional<Expression> asymptotic_form(double parameter, Interval x,
                                                                  bool is_small) const = 0;

  /// The node for this function of `a`.
  [[nodiscard]] Expression of(double parameter, const Expression& a, const Expression& critical) const {
    return Formula::make({.op = Formula::Op::special, .value = parameter, .function = this}, a, a, critical);
  }
  [[nodiscard]] Expression of(double parameter, const Expression& a) const { return of(parameter, a, a); }
};

}  // namespace osculate::detail
