// Sine and cosine with a proved error. Included once for each kind of lane: see numeric/lanes.hpp.

struct Turn {
  Real cos;
  Real sin;
};

/// The nearest integer, for |x| < 2^51.
OSCULATE_PORTABLE Real nearest_integer(Real x) { return (x + 0x1.8p52) - 0x1.8p52; }

/// Each result is within 4u of the truth for |x| <= 2^20, and within (4 + 2|x|) u for |x| <= 2^30.
///
/// Reduction: π/2 = head + tail to 4e-27, and `head` has 33 bits. So for k < 2^20, k * head and its
/// difference from x are exact, and the reduced angle r errs by less than 0.51u. For larger k the product
/// adds at most u|x|. On |r| <= 0.7855, the Taylor sums stop at terms below 0.02u. Each is its first term
/// plus a correction of at most 0.31 whose relative error is below 6u, and the last addition errs by u/2.
OSCULATE_PORTABLE Turn turn_by(Real x) {
  const Real k = nearest_integer(x * 0x1.45f306dc9c883p-1);
  const Real r = (x - k * 0x1.921fb544p0) - k * 0x1.0b4611a626331p-34;
  const Real z = r * r;
  const Real z2 = z * z;
  const Real z4 = z2 * z2;
  const Real sine_tail = ((z * (1.0 / 120) - 1.0 / 6) + z2 * (z * (1.0 / 362880) - 1.0 / 5040)) +
                         z4 * ((z * (1.0 / 6227020800) - 1.0 / 39916800) +
                               z2 * (z * (1.0 / 355687428096000) - 1.0 / 1307674368000));
  const Real cosine_tail =
      ((z * (1.0 / 24) - 0.5) + z2 * (z * (1.0 / 40320) - 1.0 / 720)) +
      z4 * ((z * (1.0 / 479001600) - 1.0 / 3628800) + z2 * (z * (1.0 / 20922789888000) - 1.0 / 87178291200));
  const Real s = r + r * (z * sine_tail);
  const Real c = z * cosine_tail + 1.0;
  // Turn by k quarters. With q = k mod 4 in [-2, 2], that turn is (1 - |q|, q (2 - |q|)), exactly.
  const Real q = k - nearest_integer(k * 0.25) * 4.0;
  const Real along = Real(1.0) - absolute(q);
  const Real across = q * (along + 1.0);
  return {c * along - s * across, s * along + c * across};
}
