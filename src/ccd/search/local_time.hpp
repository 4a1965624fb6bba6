#pragma once

#include "core/budget.hpp"
#include "roots/exact/instant.hpp"

namespace osculate::detail {

/// Local time u, with t = origin + u 2^scale. A window's local ends lie within [-2, 2], so doubles resolve
/// a late, a long or a tiny window as well as any other. Both ways are exact.
class LocalTime {
 public:
  LocalTime() = default;
  LocalTime(double origin, int scale) : origin_(origin), scale_(scale) {}

  /// The local time for a window. Bodies that spin at `fastest_spin` get a moderate local rate even if it is
  /// empty.
  [[nodiscard]] static LocalTime for_window(Interval window, double fastest_spin);

  [[nodiscard]] const Dyadic& origin() const { return origin_; }
  [[nodiscard]] int scale() const { return scale_; }
  [[nodiscard]] Dyadic local(double t) const { return (Dyadic(t) - origin_).scaled(-scale_); }
  [[nodiscard]] Interval local(Interval t) const {
    return {local(t.lo).enclosure().lo, local(t.hi).enclosure().hi};
  }

  /// The coefficients, by rising power of local time, of a path with constant acceleration. `Vector` is
  /// exact.
  template <class Vector>
  [[nodiscard]] std::array<Vector, 3> local_path(const Vector& position, const Vector& velocity,
                                                 const Vector& acceleration) const {
    const Vector half_acceleration = Dyadic(0.5) * acceleration;
    const Vector gained = origin_ * half_acceleration;
    const Vector mean_velocity = velocity + gained;
    return {position + origin_ * mean_velocity, power_of_two(scale_) * (mean_velocity + gained),
            power_of_two(2 * scale_) * half_acceleration};
  }

  /// Doubles around a span of local time.
  [[nodiscard]] Interval world(Interval u) const {
    return {(origin_ + Dyadic(u.lo).scaled(scale_)).enclosure().lo,
            (origin_ + Dyadic(u.hi).scaled(scale_)).enclosure().hi};
  }

  /// Doubles around the time of `instant`, at most `tolerance` or 2 ulp apart, and within `window`. The
  /// lower one is after the window's start whenever that is possible. @pre The instant is in the window.
  [[nodiscard]] Interval bracket(Instant& instant, Interval window, double tolerance,
                                 BudgetMeter& budget) const;

 private:
  Dyadic origin_;
  int scale_ = 0;
};

}  // namespace osculate::detail
