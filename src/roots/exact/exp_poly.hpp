#pragma once

#include "roots/chebyshev/chebyshev.hpp"
#include "roots/exact/rounded_waves.hpp"

namespace osculate::detail {

/// An exponential polynomial with exact coefficients: a sum of waves. The gap between two features of rigid
/// bodies with constant spin has this form, in the plane and in space.
///
/// It is stored divided by 2^exponent(), which brings its largest coefficient near 1, and every member speaks
/// of that scaled function. A member that takes an `order` speaks of the derivative of that order.
///
/// The members that return doubles may be called from several threads at once. The exact members cache the
/// derivatives that they compute, and may not.
class ExpPoly final : public BatchedFunction {
 public:
  /// The sum of `waves` and `constant`.
  explicit ExpPoly(std::vector<Wave> waves, Surd constant = {});

  [[nodiscard]] Interval derivative(int order, double t) const override {
    return rounded_.derivative(order, t);
  }
  void derivatives(int order, std::span<const double> times, std::span<Interval> values) const override {
    rounded_.derivatives(order, times, values);
  }
  [[nodiscard]] double bound(int order, Interval span) const override;
  /// Encloses the derivative on all of `span`.
  [[nodiscard]] Interval range(int order, Interval span) const;

  [[nodiscard]] int exponent() const { return exponent_; }
  /// No root has a higher multiplicity, unless the function is zero everywhere.
  [[nodiscard]] int highest_order() const { return highest_order_; }
  /// The precision at which a sign that is still unknown at an irrational time is given up.
  [[nodiscard]] int deepest_bits() const { return deepest_bits_; }
  [[nodiscard]] double fastest_rate() const { return rounded_.fastest_rate(); }

  /// About the time at which the angle of the slowest wave that turns is zero, or 0 if none does. Exact zeros
  /// of a high order are usually there, since sines and cosines are rational nowhere else.
  [[nodiscard]] Dyadic time_of_zero_angle() const;

  /// Decides whether the derivative is zero at all times.
  [[nodiscard]] bool is_zero(int order = 0) const { return waves(order).empty(); }
  /// Decides whether the derivative is zero at `t`.
  [[nodiscard]] bool vanishes(int order, const Fraction& t) const { return is_zero_at(waves(order), t); }
  /// False if a quick test proves that the derivative is zero at no rational time from `lo` to `hi`.
  [[nodiscard]] bool may_have_rational_root(int order, const Dyadic& lo, const Dyadic& hi) const {
    return may_be_zero_at_rational(waves(order), lo, hi);
  }
  /// Decides whether this function is a rational multiple of `other`.
  [[nodiscard]] bool is_multiple_of(const ExpPoly& other) const {
    return this == &other || are_proportional(waves(0), other.waves(0));
  }
  /// Encloses the derivative at `t`, to about `bits` bits of its terms.
  [[nodiscard]] Ball precise(int order, const Dyadic& t, int bits) const {
    return value_at(waves(order), t, bits);
  }
  /// An upper bound on the absolute value of the derivative wherever |t| <= `reach`.
  [[nodiscard]] Dyadic precise_bound(int order, const Dyadic& reach) const {
    return magnitude_bound(waves(order), reach);
  }

 private:
  /// Divides by 2^exponent, and chooses the deepest precision.
  void rescale();
  [[nodiscard]] std::span<const Wave> waves(int order) const;

  mutable std::vector<std::vector<Wave>> derivatives_;  ///< By order, each in normal form.
  RoundedWaves rounded_;
  int exponent_ = 0;
  int highest_order_ = 0;
  int deepest_bits_ = 0;
};

}  // namespace osculate::detail
