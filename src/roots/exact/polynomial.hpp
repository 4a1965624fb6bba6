#pragma once

#include "roots/exact/real_root.hpp"

#include <functional>
#include <optional>
#include <vector>

namespace osculate::detail {

/// A polynomial with exact coefficients.
class Polynomial {
 public:
  Polynomial() = default;
  /// The coefficients are by rising power.
  explicit Polynomial(std::vector<Dyadic> coefficients);

  /// -1 for the zero polynomial.
  [[nodiscard]] int degree() const { return static_cast<int>(coefficients_.size()) - 1; }
  [[nodiscard]] const std::vector<Dyadic>& coefficients() const { return coefficients_; }
  [[nodiscard]] Dyadic at(const Dyadic& x) const;
  [[nodiscard]] Polynomial derivative(int order = 1) const;

  friend Polynomial operator+(Polynomial a, const Polynomial& b);
  friend Polynomial operator-(Polynomial a, const Polynomial& b);
  friend Polynomial operator*(const Polynomial& a, const Polynomial& b);

 private:
  std::vector<Dyadic> coefficients_;  ///< The last coefficient is not zero.
};

/// A real root of a polynomial, or of one of its derivatives.
using PolynomialRoot = RealRoot<Polynomial>;

/// The sign of a derivative of `q` at `x`. It is always decided, and does not narrow the bracket.
/// @pre `x` is a simple root of its own polynomial, or is dyadic and exact.
[[nodiscard]] int sign_at(const Polynomial& q, int order, const PolynomialRoot& x, BudgetMeter& budget);

// What `RealRoot` and narrowing.hpp need of this family.
void narrow(PolynomialRoot& root, int bits, BudgetMeter& budget);
[[nodiscard]] Dyadic signed_value(const Polynomial& p, int order, const Dyadic& x, int bits,
                                  BudgetMeter& budget);

/// The nearest doubles around the least root in (0, `end`] that `is_wanted`, whatever its multiplicity. The
/// zero polynomial counts as having no root. @pre 0 < `end` <= 1.
[[nodiscard]] std::optional<Interval> first_root(const Polynomial& p, double end,
                                                 const std::function<bool(const PolynomialRoot&)>& is_wanted,
                                                 BudgetMeter& budget);

}  // namespace osculate::detail
