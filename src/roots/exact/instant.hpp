#pragma once

// Roots of exponential polynomials, and the signs of other exponential polynomials at those roots.

#include "roots/exact/exp_poly.hpp"
#include "roots/exact/real_root.hpp"

namespace osculate::detail {

/// One exact point in time: a fraction, or a root of an exponential polynomial.
using Instant = RealRoot<ExpPoly>;

/// The first precision after that of doubles.
inline constexpr int first_bits = 128;

/// The leading term of a function's Taylor series at an instant: its first derivative that does not vanish.
struct TaylorTerm {
  int order = 0;  ///< 0 if the value is not zero.
  int sign = 0;   ///< 0, with order 0, if the function is zero at all times.
  /// About log₂ of the derivative's absolute value. It only ranks terms of the same order and sign.
  double log_size = 0;
  /// Set if a lower derivative was taken as zero at the deepest precision, without proof. The absolute value
  /// of the function is then below 2^doubt.
  std::optional<int> doubt;

  /// The function is the absolute value of a smooth function, so an odd order does not change its sign.
  bool folded = false;

  /// 2^doubt, rounded up.
  [[nodiscard]] std::optional<double> depth_bound() const {
    return doubt ? std::optional(power_of_two(*doubt).enclosure().hi) : std::nullopt;
  }
};

/// The proved sign of a derivative of `g` at `t`. A sign other than 0 holds on the whole bracket afterwards.
///
/// There is no answer if `t` is not known to be rational, and the deepest precision cannot tell the value
/// from zero.
[[nodiscard]] std::optional<int> sign_at(const ExpPoly& g, int order, Instant& t, BudgetMeter& budget);

/// @throws Error if the deepest precision can tell no derivative from zero.
[[nodiscard]] TaylorTerm leading_term_at(const ExpPoly& g, Instant& t, BudgetMeter& budget);

// What `RealRoot` and narrowing.hpp need of this family.
void narrow(Instant& root, int bits, BudgetMeter& budget);
[[nodiscard]] Dyadic signed_value(const ExpPoly& f, int order, const Dyadic& t, int bits,
                                  BudgetMeter& budget);

extern template class RealRoot<ExpPoly>;

}  // namespace osculate::detail
