#pragma once

#include "core/budget.hpp"
#include "roots/exact/exp_poly.hpp"

#include <memory>
#include <optional>

namespace osculate::detail {

/// The first precision after that of doubles.
inline constexpr int first_bits = 128;

/// A function near an instant: its first non-vanishing derivative.
struct TaylorTerm {
  int order = 0;  ///< 0 if the value is not zero.
  int sign = 0;   ///< 0, with order 0, if the function is zero at all times.
  /// About log₂ of that derivative's size. It only ranks germs of one order and sign.
  double log_size = 0;
  /// Set if a lower derivative was taken as zero at the deepest precision. The value is below 2^doubt.
  std::optional<int> doubt;

  /// It is the absolute value of a smooth function, so an odd order does not change its sign.
  bool folded = false;

  /// 2^doubt, rounded up.
  [[nodiscard]] std::optional<double> depth_bound() const {
    return doubt ? std::optional(power_of_two(*doubt).enclosure().hi) : std::nullopt;
  }
};

/// One exact point in time: a fraction, or the only root that a function has in a bracket.
///
/// Questions narrow the bracket as far as they need, so they are not const. The point never changes.
class Instant {
 public:
  explicit Instant(const Dyadic& t);

  /// The root of that derivative of `f` between `lo` and `hi`.
  /// @pre It is strictly monotone there, with the sign `before` at `lo` and the opposite one at `hi`.
  Instant(std::shared_ptr<const ExpPoly> f, int order, Dyadic lo, Dyadic hi, int before);

  [[nodiscard]] const Dyadic& lo() const { return lo_; }
  [[nodiscard]] const Dyadic& hi() const { return hi_; }
  [[nodiscard]] Interval bounds() const { return bounds_; }

  /// Narrows the bracket to a width of at most 2^-bits.
  void refine(int bits, BudgetMeter& budget);

  /// Narrows the bracket as far as doubles can prove signs, which costs no precision.
  void narrow_in_doubles();

  /// Makes the instant exact if it is a fraction that is simple for the width of its bracket.
  void recognise();

  /// The sign of a derivative of `g` here. A sign other than 0 holds on the whole bracket afterwards.
  /// The answer is proved, but for a 0 at an irrational time, which may be one that `leading_term` doubts.
  [[nodiscard]] int sign(const ExpPoly& g, int order, BudgetMeter& budget);

  [[nodiscard]] TaylorTerm leading_term(const ExpPoly& g, BudgetMeter& budget);

  /// -1, 0 or 1 as `x` is before, at or after `y`. It is 0 exactly when `sign` finds that the function that
  /// defines `y` vanishes at `x`, within the bracket of `y`.
  friend int compare(Instant& x, Instant& y, BudgetMeter& budget);

 private:
  /// A derivative of some function at this instant, as a germ of order 0.
  TaylorTerm examine(const ExpPoly& g, int order, BudgetMeter& budget);
  /// A value of the defining function that has its true sign.
  Dyadic signed_value(const Dyadic& t, int bits, BudgetMeter& budget) const;
  void refine_root(int bits, BudgetMeter& budget);
  /// At least |f''| on the bracket, for the derivative f that defines the instant, if Newton's method is
  /// likely to narrow that bracket well.
  [[nodiscard]] std::optional<double> curvature_for_newton() const;
  /// One step of the interval Newton method. False if it gains too little, and then nothing changes.
  bool newton_step(double curvature, int precision, BudgetMeter& budget);
  /// Refines by signs alone. If `until_newton`, it stops as soon as Newton's method can take over.
  void refine_by_signs(int bits, int precision, bool until_newton, BudgetMeter& budget);
  void set_bracket(Dyadic lo, Dyadic hi);
  [[nodiscard]] bool is_narrower(int bits) const;

  std::shared_ptr<const ExpPoly> f_;
  int order_ = 0;
  int before_ = 0;
  std::optional<Fraction> exact_;
  Dyadic lo_;
  Dyadic hi_;
  Interval bounds_;
  int recognised_at_ = 0;  ///< The bits of the bracket when `recognise` last looked.
};

}  // namespace osculate::detail
