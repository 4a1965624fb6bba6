#pragma once

#include "roots/expression/analytic_branch.hpp"

namespace osculate::detail {

/// A function's Taylor polynomial about a point, with Lagrange's remainder over a span around it.
template <class End>
class TaylorForm {
 public:
  using Number = Enclosure<End>;

  /// @pre The centre is in the span, and in the branch's stretch.
  TaylorForm(const AnalyticBranch& branch, const Number& span, const End& centre, int order,
             BudgetMeter& budget)
      : over_span_(branch.taylor(span, order, budget)), radius_((span - Number(centre, centre)).magnitude()) {
    if (over_span_[0].sign() == 0) at_centre_ = branch.taylor<End>({centre, centre}, order - 1, budget);
  }

  /// The sign that derivative k is proved to have all over the span, or 0. Without the remainder the answer
  /// is only a hint.
  [[nodiscard]] int sign(int k, bool with_remainder = true) const {
    if (over_span_[k].sign() != 0 || k >= std::ssize(at_centre_)) return over_span_[k].sign();
    if (at_centre_[k].sign() == 0) return 0;
    // Term j of f⁽ᵏ⁾/k! is C(j, k) times term j of f.
    End rest = 0;
    for (int j = static_cast<int>(at_centre_.size()) - (with_remainder ? 0 : 1); j > k; --j) {
      rest = sum(rest, (j < std::ssize(at_centre_) ? at_centre_[j] : over_span_[j]).magnitude(), 1);
      rest = product(product(rest, radius_, 1), End(above(1.0 * j / (j - k))), 1);
    }
    return rest < at_centre_[k].absolute().lo ? at_centre_[k].sign() : 0;
  }

  // The members below require that `sign(0)` is 0.

  /// The function is exactly zero on the span.
  [[nodiscard]] bool is_zero() const {
    return over_span_.back().is_zero() && std::ranges::all_of(at_centre_, &Number::is_zero);
  }
  /// The value at the centre is lost in rounding.
  [[nodiscard]] bool is_value_lost() const { return at_centre_[0].sign() == 0 && !at_centre_[0].is_zero(); }
  /// No Taylor term at the centre has a proved sign.
  [[nodiscard]] bool has_no_sign() const { return std::ranges::none_of(at_centre_, &Number::sign); }

 private:
  TaylorTerms<End> over_span_;
  TaylorTerms<End> at_centre_;  ///< Empty if the enclosure over the span already has one sign.
  End radius_;
};

}  // namespace osculate::detail
