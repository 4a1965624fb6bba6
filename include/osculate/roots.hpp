#pragma once

// Isolates and polishes the roots of a `SmoothFunction` in doubles, with proof.

#include <osculate/chebyshev.hpp>
#include <osculate/interval.hpp>
#include <osculate/smooth_function.hpp>

#include <complex>
#include <cstdint>
#include <vector>

namespace osculate {

/// Narrows a bracket by Newton's method, falling back on bisection, until the enclosures of `f` no longer
/// prove a sign. The result lies in `bracket`, and `f` has proved, opposite signs at its ends.
///
/// @throws Error unless `f` has proved, opposite signs at the ends of `bracket`.
[[nodiscard]] Interval polish(const SmoothFunction& f, Interval bracket);

/// An interval that may hold roots.
struct RootBracket {
  Interval x;
  /// If true, there is exactly one root, strictly inside, and the derivative has no zero in `x`. If false,
  /// doubles could not decide, and there may be any number of roots, or none.
  bool simple = false;
  /// The proved signs at `x.lo` and `x.hi`. They hold up to the neighbouring brackets.
  Sign before = Sign::unknown;
  Sign after = Sign::unknown;
};

/// One stretch of time that the spectral stage interpolated, as a `Trace` records it.
struct PieceTrace {
  enum class Outcome : std::uint8_t {
    excluded,   ///< The coefficients prove that it has no root.
    monotone,   ///< It has at most one root.
    split,      ///< Its parts follow.
    undecided,  ///< It goes to the precise stage.
  };

  Interpolant series;
  /// The eigenvalues of the colleague matrix, with the domain as [-1, 1]. Empty if they were not needed.
  std::vector<std::complex<double>> eigenvalues;
  Outcome outcome = Outcome::excluded;
};

/// Brackets, in rising order, that hold every root of `f` on `domain`. The rest is proved free of roots.
///
/// It works in doubles. It interpolates `f` by Chebyshev series on pieces of the domain, and excludes pieces
/// by their coefficients. Where a piece is not proved monotone, it estimates the roots from a colleague
/// matrix. It then polishes the roots and proves the signs around them. After a million pieces, what is left
/// of the domain is returned as undecided.
///
/// @throws Error unless `domain` is finite and in order.
[[nodiscard]] std::vector<RootBracket> isolate_roots(const SmoothFunction& f, Interval domain);

}  // namespace osculate
