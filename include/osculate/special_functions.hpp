#pragma once

// Special functions for an `Expression`, named and defined as in SciPy. They are in the library
// osculate::special, which computes them with the ball arithmetic of Arb.

#include <osculate/parse_formula.hpp>

namespace osculate {

[[nodiscard]] Expression erf(const Expression& a);
[[nodiscard]] Expression erfc(const Expression& a);
/// It has poles at 0, -1, -2 and so on.
[[nodiscard]] Expression gamma(const Expression& a);
/// log |Γ(a)|.
[[nodiscard]] Expression gammaln(const Expression& a);
/// The principal branch of Lambert's W, which solves w eʷ = a for a >= -1/e.
[[nodiscard]] Expression lambertw(const Expression& a);
/// sin(πa) / (πa), and 1 at 0.
[[nodiscard]] Expression sinc(const Expression& a);

/// The Bessel functions J, Y, I and K. J and I take any argument if their order is whole. With any other
/// order they take a positive one, and also 0 if the order is positive. Y and K take a positive one.
///
/// @throws Error unless the order is within ±`limits::bessel_order`, and is a double or a fraction such as
/// `Expression(1) / 3` with a denominator up to 32.
[[nodiscard]] Expression jv(const Expression& order, const Expression& a);
[[nodiscard]] Expression yv(const Expression& order, const Expression& a);
[[nodiscard]] Expression iv(const Expression& order, const Expression& a);
[[nodiscard]] Expression kv(const Expression& order, const Expression& a);

/// The functions above for `FormulaNames::functions`, with `j0`, `j1`, `y0`, `y1`, `i0`, `i1`, `k0` and `k1`,
/// and with their other common spellings.
[[nodiscard]] const FormulaFunctions& special_functions();

}  // namespace osculate
