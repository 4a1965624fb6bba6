#pragma once

// The exact gap between two features, as a function of time.

#include "ccd/rigid2d/motion/relative_motion.hpp"
#include "roots/exact/exp_poly.hpp"
#include "roots/exact/instant.hpp"

#include <osculate/gap.hpp>

#include <memory>
#include <vector>

namespace osculate::detail {

/// The gap of two features, as a function of local time. It is stored as an exponential polynomial with the
/// same sign as the gap, and this class converts results about that polynomial back into lengths.
class FeatureGap {
 public:
  /// How far a point of the other body lies along `direction` from `anchor`, less `clearance`. The direction
  /// and the anchor are in the frame of `owner`.
  /// @pre The direction is not zero.
  [[nodiscard]] static FeatureGap line_point(const RelativeMotion& motion, int owner, Vec2 anchor,
                                             const Complex& direction, Vec2 point, const Dyadic& clearance);

  /// The distance between a point of each body, less `clearance`. It is stored as the difference of their
  /// squares.
  /// @pre The clearance is not negative, unless only `precise` and `derivatives` are used.
  [[nodiscard]] static FeatureGap point_point(const RelativeMotion& motion, Vec2 a, Vec2 b,
                                              const Dyadic& clearance);

  [[nodiscard]] const std::shared_ptr<const ExpPoly>& function() const { return f_; }

  /// The first Taylor term of the gap that is not zero at an instant. Its size and its uncertainty are
  /// lengths.
  [[nodiscard]] TaylorTerm leading_term(Instant& instant, BudgetMeter& budget) const;

  /// From now on, `leading_term` takes the gap's value as zero, and looks only at its derivatives.
  void take_as_zero() { taken_as_zero_ = true; }

  /// Describes a root for the public API. `size` is the `size_of_terms` of the two features, which sets the
  /// root's condition.
  [[nodiscard]] GapRoot describe(Instant& root, const LocalTime& local_time, Interval window, double size,
                                 BudgetMeter& budget) const;

  /// The gap at the local time `u`, to about `bits` bits of the terms that make it up. The ball's radius is 0
  /// if no step had to round.
  [[nodiscard]] Ball precise(const Dyadic& u, int bits) const;

  /// Enclosures of the derivatives at `u`, from order 0 to `order`.
  [[nodiscard]] std::vector<Interval> derivatives(int order, double u) const;

  /// Undoes the scaling of a value of `function()` or of its derivative. The result is a length for a line,
  /// and a difference of squares for two points.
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
