#pragma once

// Methods that narrow the bracket of a root, for any function that can be evaluated as they need. Each keeps
// the root strictly inside the bracket, or finds it exactly.
//
// Those that work by signs call this function of the family F:
//
//     Dyadic signed_value(const F& f, int order, const Dyadic& x, int bits, BudgetMeter& budget);
//
// It gives the derivative at x to about `bits` bits, with its true sign. So it is zero only at a root.

#include "numeric/rounding.hpp"
#include "roots/exact/real_root.hpp"

#include <osculate/roots.hpp>

#include <concepts>

namespace osculate::detail {

/// A derivative of a function, as a function of its own.
class DerivativeView final : public SmoothFunction {
 public:
  DerivativeView(const SmoothFunction& f, int order) : f_(f), order_(order) {}

  [[nodiscard]] Interval derivative(int order, double t) const override {
    return f_.derivative(order_ + order, t);
  }
  [[nodiscard]] double bound(int order, Interval span) const override {
    return f_.bound(order_ + order, span);
  }

 private:
  const SmoothFunction& f_;
  int order_;
};

/// Narrows the bracket as far as doubles can prove signs, which needs no multiple precision.
/// @pre The root is not exact.
template <std::derived_from<SmoothFunction> Function>
void polish_in_doubles(RealRoot<Function>& root) {
  const DerivativeView f(*root.function(), root.order());
  const Interval inside{root.lo().enclosure().hi, root.hi().enclosure().lo};
  if (!(inside.lo < inside.hi) || strict_sign(f.derivative(0, inside.lo)) != root.sign_below() ||
      strict_sign(f.derivative(0, inside.hi)) != -root.sign_below()) {
    return;
  }
  const Interval polished = polish(f, inside);
  root.shrink_to(polished.lo, polished.hi);
}

/// Narrows the bracket to a width of 2^-bits by Abbott's quadratic interval refinement, with values of that
/// `precision`. It returns early if `should_stop()` holds after a step. @pre The root is not exact.
///
/// The secant names one of about 2^leap cells of the bracket. If the root is in that cell, the next leap is
/// twice as long. Otherwise it is half as long, down to bisection.
template <class Function, class ShouldStop>
void narrow_by_signs(RealRoot<Function>& root, int bits, int precision, BudgetMeter& budget,
                     ShouldStop should_stop) {
  const auto value_at = [&](const Dyadic& x) {
    return signed_value(*root.function(), root.order(), x, precision, budget);
  };
  Dyadic at_lo = value_at(root.lo());
  Dyadic at_hi = value_at(root.hi());
  const auto try_point = [&](const Dyadic& x) {
    if (!(root.lo() < x && x < root.hi())) return;
    Dyadic value = value_at(x);
    root.cut_at(x, value.sign());
    Dyadic& at_moved_end = value.sign() == root.sign_below() ? at_lo : at_hi;
    at_moved_end = std::move(value);
  };
  for (int leap = std::max(4, -(root.hi() - root.lo()).top_bit() / 2); !root.is_narrower(bits);) {
    const Dyadic width = root.hi() - root.lo();
    const int cell = std::max(width.top_bit() - 1 - leap, -bits - 1);
    const Dyadic share = leap > 1 ? quotient(at_lo, at_lo - at_hi, leap + 8) : Dyadic(0.5);
    const Dyadic guess = floor((root.lo() + width * share).scaled(-cell) + 0.5).scaled(cell);
    try_point(guess);
    try_point(guess <= root.lo() ? guess + power_of_two(cell) : guess - power_of_two(cell));
    leap = root.is_narrower(-cell) ? 2 * leap : std::max(1, leap / 2);
    if (should_stop()) return;
  }
}

/// The nearest doubles below and above the root, or the same double twice if the root is one.
/// @pre The root is within the range of doubles. If it is exact, it is dyadic.
template <class Function>
[[nodiscard]] Interval nearest_doubles(RealRoot<Function>& root, BudgetMeter& budget) {
  for (;;) {
    const Interval x = root.bounds();
    const double next = std::nextafter(x.lo, infinity);
    if (x.hi <= next) return x;
    if (std::nextafter(next, infinity) == x.hi) {
      root.cut_at(next, signed_value(*root.function(), root.order(), next, 64, budget).sign());
    } else {
      // This leaves at most one double inside the bracket, or else shows that the root is much smaller.
      root.refine(55 - std::max(abs(root.lo()), abs(root.hi())).top_bit(), budget);
    }
  }
}

}  // namespace osculate::detail
