#pragma once

#include "roots/expression/tape.hpp"

namespace osculate::detail {

/// A function's Taylor polynomial about a point, with Lagrange's remainder over a span around it.
template <class End>
class TaylorForm {
 public:
  using Number = Enclosure<End>;

  /// @pre The centre is in the span, and in the branch's stretch.
  TaylorForm(const Branch& branch, const Number& span, const End& centre, int order, BudgetMeter& budget)
      : over_(branch.taylor(span, order, budget)), radius_((span - Number(centre, centre)).magnitude()) {
    if (over_[0].sign() == 0) at_ = branch.taylor<End>({centre, centre}, order - 1, budget);
  }

  /// The sign that derivative k has all over the span, or 0. Without the remainder it is only a hint.
  [[nodiscard]] int sign(int k, bool with_remainder = true) const {
    if (over_[k].sign() != 0 || k >= std::ssize(at_)) return over_[k].sign();
    if (at_[k].sign() == 0) return 0;
    // Term j of f⁽ᵏ⁾/k! is C(j, k) times term j of f.
    End rest = 0;
    for (int j = static_cast<int>(at_.size()) - (with_remainder ? 0 : 1); j > k; --j) {
      rest = sum(rest, (j < std::ssize(at_) ? at_[j] : over_[j]).magnitude(), 1);
      rest = product(product(rest, radius_, 1), End(above(1.0 * j / (j - k))), 1);
    }
    return rest < at_[k].absolute().lo ? at_[k].sign() : 0;
  }

  // These are for a form whose value has no one sign.

  [[nodiscard]] bool is_zero() const {
    return over_.back().is_zero() && std::ranges::all_of(at_, &Number::is_zero);
  }
  /// The value at the centre is lost in rounding.
  [[nodiscard]] bool is_noisy() const { return at_[0].sign() == 0 && !at_[0].is_zero(); }
  /// Nothing at the centre has a sign.
  [[nodiscard]] bool is_blank() const { return std::ranges::none_of(at_, &Number::sign); }

 private:
  std::vector<Number> over_;
  std::vector<Number> at_;
  End radius_;
};

}  // namespace osculate::detail
