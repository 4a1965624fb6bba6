#pragma once

// The exact algebra of sums of waves, which are the terms of an exponential polynomial.

#include "numeric/surd.hpp"

#include <span>
#include <vector>

namespace osculate::detail {

/// The function √radicand × Re[P(t) exp(i (phase + rate t))], for a complex polynomial P.
///
/// In the plane, phases and rates are dyadic. In space a body turns at the rate |ω|, which is a square root,
/// and Rodrigues' formula also puts that square root into the coefficients.
struct Wave {
  SurdSum phase;
  SurdSum rate;
  std::vector<Complex> polynomial;   ///< The coefficients of P, by rising power.
  std::optional<Dyadic> radicand{};  ///< Not negative. A wave without a radicand has the factor 1.

  /// Whether the angle, phase + rate t, is zero at all times.
  [[nodiscard]] bool is_polynomial() const { return rate.is_zero() && phase.is_zero(); }
  [[nodiscard]] bool has_angle_of(const Wave& other) const {
    return rate == other.rate && phase == other.phase;
  }
};

/// The same sum in normal form, which is empty exactly when the sum is zero at all times.
///
/// In normal form no rate is negative, no polynomial ends in a zero and no radicand is a square. The square
/// roots of waves with the same angle are not commensurate. Waves are sorted by rate and then
/// by phase, except that polynomials with a radicand come last.
[[nodiscard]] std::vector<Wave> normal_form(std::vector<Wave> waves);

// The functions below take sums in normal form.

/// The derivative, again in normal form.
[[nodiscard]] std::vector<Wave> derivative_of(std::span<const Wave> waves);

/// Whether the sum is exactly zero at `t`.
[[nodiscard]] bool is_zero_at(std::span<const Wave> waves, const Fraction& t);

/// False if a quick test proves that the sum is zero at no rational time from `lo` to `hi`.
[[nodiscard]] bool may_be_zero_at_rational(std::span<const Wave> waves, const Dyadic& lo, const Dyadic& hi);

/// Whether the sums are not zero, and one is a rational multiple of the other.
[[nodiscard]] bool are_proportional(std::span<const Wave> a, std::span<const Wave> b);

/// Encloses the sum at `t`, to about `bits` bits of its terms.
[[nodiscard]] Ball value_at(std::span<const Wave> waves, const Dyadic& t, int bits);

/// An upper bound on the absolute value of the sum wherever |t| <= `reach`.
[[nodiscard]] Dyadic magnitude_bound(std::span<const Wave> waves, const Dyadic& reach);

}  // namespace osculate::detail
