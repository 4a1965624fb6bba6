#pragma once

// The exact root of a function, for any family of functions: exponential polynomials (instant.hpp),
// polynomials (polynomial.hpp) and expressions (roots/expression/expression_root.hpp).
//
// A family F supplies these functions, which argument-dependent lookup finds:
//
//     void narrow(RealRoot<F>& root, int bits, BudgetMeter& budget);
//
// shrinks the bracket of a root that is not exact, with methods such as those of narrowing.hpp. A family that
// can decide its sign at every point reaches a width of 2^-bits. Any other family goes as far as arithmetic
// of that precision can prove signs.
//
//     std::optional<int> sign_at(const F& g, int order, RealRoot<F>& x, BudgetMeter& budget);
//
// gives the sign of a derivative of g at x, or nothing if the deepest precision cannot tell it from zero. It
// is optional. Without it, two roots can be proved equal only once both are exact.

#include "core/budget.hpp"
#include "numeric/dyadic.hpp"

#include <algorithm>
#include <climits>
#include <memory>
#include <optional>

namespace osculate::detail {

/// One exact real number: either a fraction, or the only root that a derivative of a function has in an
/// isolating bracket.
///
/// Questions narrow the bracket as far as they need, so they are not const. The number itself never changes.
template <class Function>
class RealRoot {
 public:
  explicit RealRoot(const Dyadic& x) : exact_(Fraction{x}), lo_(x), hi_(x), bounds_(x.enclosure()) {}

  /// The root between `lo` and `hi` of the derivative of `f` of that order.
  /// @pre The derivative has one root there, the sign `sign_below` at `lo`, and the opposite sign at `hi`.
  RealRoot(std::shared_ptr<const Function> f, int order, Dyadic lo, Dyadic hi, int sign_below)
      : function_(std::move(f)),
        order_(order),
        sign_below_(sign_below),
        lo_(std::move(lo)),
        hi_(std::move(hi)) {
    round_bounds();
  }

  [[nodiscard]] const Dyadic& lo() const { return lo_; }
  [[nodiscard]] const Dyadic& hi() const { return hi_; }
  /// The bracket, rounded outwards to doubles.
  [[nodiscard]] Interval bounds() const { return bounds_; }
  /// Whether the bracket has a width of at most 2^-bits.
  [[nodiscard]] bool is_narrower(int bits) const { return hi_ - lo_ <= power_of_two(-bits); }
  /// The number as a fraction, if it is known to be one.
  [[nodiscard]] const std::optional<Fraction>& exact() const { return exact_; }

  /// The function that defines the number. It is null for a number that was given exactly.
  [[nodiscard]] const Function* function() const { return function_.get(); }
  [[nodiscard]] int order() const { return order_; }
  /// The sign of the defining derivative between the lower end of the bracket and the root.
  [[nodiscard]] int sign_below() const { return sign_below_; }

  /// Narrows the bracket to that many bits, in the sense of the family's `narrow`.
  void refine(int bits, BudgetMeter& budget) {
    if (bits <= refined_bits_) return;
    if (!exact_) {
      narrow(*this, bits, budget);
    } else if (lo_ != hi_ && !is_narrower(bits)) {
      narrow_fraction(*exact_, bits);
    }
    refined_bits_ = bits;
  }

  /// Intersects the bracket with another one. @pre The root is strictly inside, or `lo` and `hi` both are it.
  void shrink_to(const Dyadic& lo, const Dyadic& hi) {
    if (lo_ < lo) lo_ = lo;
    if (hi < hi_) hi_ = hi;
    if (!exact_ && lo_ == hi_) exact_ = Fraction{lo_};
    round_bounds();
  }

  /// Moves an end of the bracket to `x`, where the defining derivative is proved to have that sign. A sign of
  /// 0 makes the root exact. @pre `x` is strictly inside the bracket.
  void cut_at(const Dyadic& x, int sign) {
    if (sign == 0) exact_ = Fraction{x};
    if (sign != -sign_below_) lo_ = x;
    if (sign != sign_below_) hi_ = x;
    round_bounds();
  }

  /// Makes the root exact if it is a fraction that is simple for the width of its bracket. The function needs
  /// the members `may_have_rational_root` and `vanishes`, as in `ExpPoly`.
  void detect_fraction() {
    if (exact_) return;
    const int bits = -(hi_ - lo_).top_bit();
    if (bits <= fraction_sought_bits_) return;
    fraction_sought_bits_ = bits;
    if (!function_->may_have_rational_root(order_, lo_, hi_)) {
      fraction_sought_bits_ = INT_MAX;
      return;
    }
    // Any bracket of width 2^-bits holds a fraction of about bits / 2 bits. Only a simpler one is worth a
    // test.
    std::optional<Fraction> x = simplest_between(lo_, hi_, bits / 2 - 4);
    if (!x || !function_->vanishes(order_, *x)) return;
    if (x->denominator.top_bit() == x->denominator.low_bit() + 1) {
      lo_ = hi_ = x->numerator.scaled(-x->denominator.low_bit());
      round_bounds();
    }
    exact_ = std::move(x);
  }

 private:
  void round_bounds() { bounds_ = {lo_.enclosure().lo, hi_.enclosure().hi}; }

  void narrow_fraction(const Fraction& x, int bits) {
    const int integer_bits = std::max(0, x.numerator.top_bit() - x.denominator.top_bit() + 1);
    const Dyadic near = quotient(x.numerator, x.denominator, bits + integer_bits + 1);
    const Dyadic slack = power_of_two(-bits - 1);
    shrink_to(near - slack, near + slack);
  }

  std::shared_ptr<const Function> function_;
  int order_ = 0;
  int sign_below_ = 0;
  std::optional<Fraction> exact_;
  Dyadic lo_;
  Dyadic hi_;
  Interval bounds_;
  int refined_bits_ = INT_MIN;    ///< The most bits that `refine` has been asked for.
  int fraction_sought_bits_ = 0;  ///< The bits of the bracket when `detect_fraction` last looked.
};

/// A family of functions that supplies `sign_at`.
template <class Function>
concept DecidesSigns = requires(const Function& g, RealRoot<Function>& x, BudgetMeter& budget) {
  sign_at(g, 0, x, budget);
};

/// -1 or 1 if the bracket of `x` is wholly below or above that of `y`, and 0 if they meet.
template <class Function>
[[nodiscard]] int compare_brackets(const RealRoot<Function>& x, const RealRoot<Function>& y) {
  if (x.bounds().hi < y.bounds().lo) return -1;
  if (y.bounds().hi < x.bounds().lo) return 1;
  return x.hi() < y.lo() ? -1 : y.hi() < x.lo() ? 1 : 0;
}

/// -1, 0 or 1 as `x` is below, at or above `y`, or nothing if the deepest precision cannot tell them apart.
///
/// `next_bits(bits)` gives the precision to try after `bits`, starting from 0, or nothing to give up.
template <class Function, class NextBits>
[[nodiscard]] std::optional<int> try_compare(RealRoot<Function>& x, RealRoot<Function>& y,
                                             BudgetMeter& budget, NextBits next_bits) {
  if (&x == &y) return 0;
  if (const int order = compare_brackets(x, y); order != 0) return order;
  const std::optional<Fraction>& exact_x = x.exact();
  if (const std::optional<Fraction>& exact_y = y.exact()) {
    if (exact_x)
      return (exact_x->numerator * exact_y->denominator - exact_y->numerator * exact_x->denominator).sign();
    const std::optional<int> reversed = try_compare(y, x, budget, next_bits);
    return reversed ? std::optional(-*reversed) : std::nullopt;
  }

  // Within the bracket of y, the sign of the function that defines y tells on which side x is.
  std::optional<int> sign;
  if constexpr (DecidesSigns<Function>) sign = sign_at(*y.function(), y.order(), x, budget);
  for (std::optional<int> bits = 0; compare_brackets(x, y) == 0;) {
    if (DecidesSigns<Function> && !sign) return std::nullopt;
    if (sign && y.lo() <= x.lo() && x.hi() <= y.hi()) return *sign * -y.sign_below();
    if (x.lo() == x.hi() && y.lo() == y.hi()) return 0;
    bits = next_bits(*bits);
    if (!bits) return std::nullopt;
    x.refine(*bits, budget);
    // If the numbers differ, the bracket of y comes clear of x. If x is a root of y's function, it is not an
    // end of that bracket, so narrowing x alone brings it inside or outside.
    if (sign != 0) y.refine(*bits, budget);
  }
  return compare_brackets(x, y);
}

/// -1, 0 or 1 as `x` is below, at or above `y`. They count as equal if `sign_at` cannot tell the function
/// that defines `y` from zero at `x`, and their brackets still meet.
template <DecidesSigns Function>
int compare(RealRoot<Function>& x, RealRoot<Function>& y, BudgetMeter& budget) {
  const auto doubled = [](int bits) -> std::optional<int> {
    if (2 * bits > limits::precision) throw Error("two instants are closer than the deepest precision");
    return std::max(64, 2 * bits);
  };
  return try_compare(x, y, budget, doubled).value_or(0);
}

}  // namespace osculate::detail
