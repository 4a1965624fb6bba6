// Sine and cosine with a proved error. Included once for each kind of lane: see numeric/simd/lanes.hpp.

/// A rotation, as the cosine and the sine of its angle.
struct Turn {
  Real cos;
  Real sin;
};

/// The nearest integer, for |x| < 2^51.
OSCULATE_PORTABLE Real nearest_integer(Real x) { return (x + 0x1.8p52) - 0x1.8p52; }

/// c0 + c1 z + c2 z² + c3 z³ by Estrin's scheme, where `z2` is z².
OSCULATE_PORTABLE Real cubic(Real z, Real z2, double c0, double c1, double c2, double c3) {
  return mul_add(z2, mul_add(z, c3, c2), mul_add(z, c1, c0));
}

/// The cosine and the sine of x, each within 4u for |x| <= 2^20, and within (4 + 2|x|) u for |x| <= 2^30.
///
/// The range reduction is Cody and Waite's. It takes away k quarter turns, with π/2 = head + tail to within
/// 4e-27, where `head` has 33 bits. So for k < 2^20, k * head and its
/// difference from x are exact, and the reduced angle r errs by less than 0.51u. For larger k the product
/// adds at most u|x|. On |r| <= 0.7855, the Taylor sums stop at terms below 0.02u. Each is its first term
/// plus a correction of at most 0.31 whose relative error is below 6u, and the last addition errs by u/2.
OSCULATE_PORTABLE Turn turn_by(Real x) {
  const Real k = nearest_integer(x * 0x1.45f306dc9c883p-1);
  const Real r = mul_take(k, 0x1.0b4611a626331p-34, mul_take(k, 0x1.921fb544p0, x));
  const Real z = r * r;
  const Real z2 = z * z;
  const Real z4 = z2 * z2;

  const Real sine_tail = mul_add(
      z4, cubic(z, z2, -1.0 / 39916800, 1.0 / 6227020800, -1.0 / 1307674368000, 1.0 / 355687428096000),
      cubic(z, z2, -1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880));
  const Real cosine_tail =
      mul_add(z4, cubic(z, z2, -1.0 / 3628800, 1.0 / 479001600, -1.0 / 87178291200, 1.0 / 20922789888000),
              cubic(z, z2, -1.0 / 2, 1.0 / 24, -1.0 / 720, 1.0 / 40320));
  const Real s = mul_add(r, z * sine_tail, r);
  const Real c = mul_add(z, cosine_tail, 1.0);
  // Turn by k quarters. With q = k mod 4 in [-2, 2], that turn is (1 - |q|, q (2 - |q|)), exactly.
  const Real q = mul_take(nearest_integer(k * 0.25), 4.0, k);
  const Real along = Real(1.0) - absolute(q);
  const Real across = q * (along + 1.0);
  return {mul_take(s, across, c * along), mul_add(c, across, s * along)};
}
