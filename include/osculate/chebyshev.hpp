#pragma once

// The building blocks of root isolation: Chebyshev interpolation with a proved error, and colleague matrices.

#include <osculate/interval.hpp>
#include <osculate/smooth_function.hpp>

#include <complex>
#include <span>
#include <vector>

namespace osculate {

/// A polynomial that approximates a function on `domain`, and a proved bound on their difference.
struct Interpolant {
  Interval domain;
  /// The coefficients of T₀(x), T₁(x), …, where x runs from -1 to 1 over `domain`.
  std::vector<double> coefficients;
  /// The function and the exact sum of the series differ by at most this, everywhere on `domain`.
  double error = 0;
};

/// Interpolates `f` at `degree + 1` Chebyshev points. The error bound covers truncation, the width of the
/// values' enclosures and all rounding. It is infinite where nothing could be proved.
///
/// @throws Error unless `domain` is finite and in order, and `0 <= degree <= 128`.
[[nodiscard]] Interpolant interpolate(const SmoothFunction& f, Interval domain, int degree);

/// The sign that the function has on the whole domain, if the constant term outweighs the other terms and the
/// error. Otherwise it is `unknown`: split the domain and ask again.
[[nodiscard]] Sign sign_on_domain(const Interpolant& p) noexcept;

/// The complex roots of a Chebyshev series, sorted by real part. They are the eigenvalues of its balanced
/// colleague matrix.
///
/// They are only estimates. Rounding scatters a root of multiplicity m by about ε^(1/m), often off the real
/// axis, so neither the number of real roots nor its parity proves anything. Leading coefficients below the
/// rounding error of the largest one are dropped. The list is empty for a constant, or if the eigenvalue
/// iteration fails.
[[nodiscard]] std::vector<std::complex<double>> colleague_eigenvalues(std::span<const double> coefficients);

}  // namespace osculate
