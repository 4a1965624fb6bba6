#pragma once

#include "core/budget.hpp"
#include "numeric/dyadic.hpp"

#include <functional>
#include <optional>
#include <vector>

namespace osculate::detail {

/// A polynomial with exact coefficients.
class Polynomial {
 public:
  Polynomial() = default;
  /// By rising power.
  explicit Polynomial(std::vector<Dyadic> coefficients);

  /// -1 for the zero polynomial.
  [[nodiscard]] int degree() const { return static_cast<int>(coefficients_.size()) - 1; }
  [[nodiscard]] const std::vector<Dyadic>& coefficients() const { return coefficients_; }
  [[nodiscard]] Dyadic at(const Dyadic& x) const;

  friend Polynomial operator+(Polynomial a, const Polynomial& b);
  friend Polynomial operator-(Polynomial a, const Polynomial& b);
  friend Polynomial operator*(const Polynomial& a, const Polynomial& b);

 private:
  std::vector<Dyadic> coefficients_;  // The last is not zero.
};

/// A real root of a polynomial, as an exact number. It lives only while `first_root` shows it.
class AlgebraicNumber {
 public:
  /// Either `lo == hi`, or the one root of `p` between them is simple and neither of them is a root.
  AlgebraicNumber(const Polynomial& p, const Dyadic& lo, const Dyadic& hi, BudgetMeter& budget)
      : p_(p), lo_(lo), hi_(hi), budget_(budget) {}

  /// The sign of `q` there: -1, 0 or 1.
  [[nodiscard]] int sign_of(const Polynomial& q) const;
  /// The nearest doubles below and above; the same one if it is a double. @pre It is not negative.
  [[nodiscard]] Interval enclosure() const;

 private:
  const Polynomial& p_;
  const Dyadic& lo_;
  const Dyadic& hi_;
  BudgetMeter& budget_;
};

/// The enclosure of the least root in (0, `end`] that is `wanted`, whatever its multiplicity. The zero
/// polynomial counts as having none. @pre 0 < `end` <= 1.
[[nodiscard]] std::optional<Interval> first_root(const Polynomial& p, double end,
                                                 const std::function<bool(const AlgebraicNumber&)>& wanted,
                                                 BudgetMeter& budget);

}  // namespace osculate::detail
