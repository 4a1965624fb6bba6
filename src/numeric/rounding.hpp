#pragma once

#include "numeric/simd/lanes.hpp"

#include <osculate/interval.hpp>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <limits>

// Every error bound in the library assumes IEEE doubles, rounded to nearest, one operation at a time.
#ifdef __FAST_MATH__
#error "osculate's proofs do not hold under -ffast-math"
#endif
static_assert(std::numeric_limits<double>::is_iec559 && FLT_EVAL_METHOD == 0);

namespace osculate::detail {

/// The unit roundoff, called u in error bounds. A rounded operation errs by at most this fraction of its
/// result, unless it underflows.
inline constexpr double roundoff = 0x1p-53;
/// Added to an error bound to cover all the underflows in its formula.
inline constexpr double underflow_pad = 0x1p-1000;
inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// Bounds on the exact result of the one operation that was rounded to `x`. They move by 4u|x|, which covers
/// that operation's error and their own.
OSCULATE_SHARED inline double above(double x) { return x + (std::abs(x) * (4 * roundoff) + DBL_MIN); }
OSCULATE_SHARED inline double below(double x) { return x - (std::abs(x) * (4 * roundoff) + DBL_MIN); }

/// Enlarges a bound to cover its own rounding, if it is a sum of products of non-negative numbers with up to
/// 4,000 operations.
OSCULATE_SHARED inline double inflated(double bound) { return bound * (1 + 0x1p-40); }

OSCULATE_SHARED inline double magnitude(Interval x) { return std::max(std::abs(x.lo), std::abs(x.hi)); }
inline double middle(Interval x) { return x.lo / 2 + x.hi / 2; }
/// An upper bound on the distance from `middle(x)` to either end.
inline double radius(Interval x) {
  return x.lo == x.hi && x.lo == middle(x) ? 0 : above(std::max(x.hi - middle(x), middle(x) - x.lo));
}

/// Contains every number within `error` of `value`. Overflow and NaN give the whole line.
OSCULATE_SHARED inline Interval around(double value, double error) {
  const Interval x{below(value - error), above(value + error)};
  return std::isfinite(x.lo) && std::isfinite(x.hi) ? x : Interval{-infinity, infinity};
}

/// -1 or 1 if all of `x` has that sign, or else 0.
inline int strict_sign(Interval x) { return x.lo > 0 ? 1 : x.hi < 0 ? -1 : 0; }

inline Interval operator+(Interval a, Interval b) { return {below(a.lo + b.lo), above(a.hi + b.hi)}; }
inline Interval operator-(Interval a, Interval b) { return {below(a.lo - b.hi), above(a.hi - b.lo)}; }

inline Interval operator*(Interval a, Interval b) {
  if (!std::isfinite(magnitude(a) * magnitude(b))) return {-infinity, infinity};
  const auto [lo, hi] = std::minmax({a.lo * b.lo, a.lo * b.hi, a.hi * b.lo, a.hi * b.hi});
  return {below(lo), above(hi)};
}

inline Interval operator/(Interval a, Interval b) {
  if (strict_sign(b) == 0) return {-infinity, infinity};
  return a * Interval{below(1 / b.hi), above(1 / b.lo)};
}

}  // namespace osculate::detail
