#pragma once

// Closed intervals, and what they prove about the sign of a number.

namespace osculate {

/// The real numbers from `lo` to `hi`, both included.
struct Interval {
  double lo = 0;
  double hi = 0;

  friend constexpr bool operator==(Interval, Interval) = default;
};

/// What an enclosure proves about the sign of a real number.
enum class Sign { negative, zero, positive, unknown };

/// The sign shared by every number in `x`.
///
/// There is no tolerance: `{1e-300, 2}` is positive and `{0, 1e-300}` is unknown. A reversed interval, or one
/// with a NaN, proves nothing.
[[nodiscard]] constexpr Sign certified_sign(Interval x) noexcept {
  if (!(x.lo <= x.hi)) return Sign::unknown;
  if (x.lo > 0) return Sign::positive;
  if (x.hi < 0) return Sign::negative;
  return x.lo == x.hi ? Sign::zero : Sign::unknown;
}

}  // namespace osculate
