#pragma once

#include "ccd/rigid2d/motion/relative_motion.hpp"
#include "roots/exact/exp_poly.hpp"
#include "roots/exact/instant.hpp"

#include <osculate/gap.hpp>

#include <memory>
#include <vector>

namespace osculate::detail {

/// The gap of two features, as a function of local time. It is held as an exponential polynomial that has
/// the same sign, and this class turns what is known of that back into lengths.
class FeatureGap {
 public:
  /// How far a point of the other body lies along `direction` from `anchor`, less `clearance`. The
  /// direction and the anchor are in the frame of `owner`. @pre The direction is not zero.
  [[nodiscard]] static FeatureGap line_point(const RelativeMotion& motion, int owner, Vec2 anchor,
                                             const Complex& direction, Vec2 point, const Dyadic& clearance);

  /// The distance between a point of each body, less `clearance`. It is held as a difference of squares.
  /// @pre The clearance is not negative, unless only `precise` and `derivatives` are used.
  [[nodiscard]] static FeatureGap point_point(const RelativeMotion& motion, Vec2 a, Vec2 b,
                                              const Dyadic& clearance);

  [[nodiscard]] const std::shared_ptr<const ExpPoly>& function() const { return f_; }

  /// The leading term of the gap itself, with its size and its doubt as lengths.
  [[nodiscard]] TaylorTerm leading_term(Instant& instant, BudgetMeter& budget) const;

  /// From now on, `leading_term` takes the gap's value as zero, and looks only at its derivatives.
  void take_as_zero() { taken_as_zero_ = true; }

  /// Describes a root in a window. `size` is that of the terms that place the two features.
  [[nodiscard]] GapRoot describe(Instant& root, const LocalTime& local_time, Interval window, double size,
                                 BudgetMeter& budget) const;

  /// The gap at `u`, to about `bits` bits of the terms that make it up. The radius is 0 if no step had to
  /// round.
  [[nodiscard]] Ball precise(const Dyadic& u, int bits) const;

  /// Enclosures of the derivatives at `u`, from order 0 to `order`.
  [[nodiscard]] std::vector<Interval> derivatives(int order, double u) const;

  /// Turns a value of `function()`, or of a derivative, into one of a line's gap, or of two points'
  /// difference of squares.
  [[nodiscard]] Interval as_length(Interval value) const;

 private:
  FeatureGap(ExpPoly f, Dyadic direction_squared, Dyadic clearance);

  [[nodiscard]] bool is_line() const { return !direction_squared_.is_zero(); }
  [[nodiscard]] TaylorTerm term_past_value(Instant& instant, BudgetMeter& budget) const;

  std::shared_ptr<const ExpPoly> f_;
  Dyadic direction_squared_;
  Dyadic clearance_;
  bool taken_as_zero_ = false;
};

}  // namespace osculate::detail
