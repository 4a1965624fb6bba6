#pragma once

// Further elementary and piecewise functions for an `Expression`. They are named and defined as in NumPy.
// osculate.hpp does not include this header, so that it cannot clash with a program's own functions.

#include <osculate/expression.hpp>

namespace osculate {

/// The real cube root, of a negative number too.
[[nodiscard]] Expression cbrt(const Expression& a);
[[nodiscard]] Expression hypot(const Expression& a, const Expression& b);
[[nodiscard]] Expression expm1(const Expression& a);
[[nodiscard]] Expression log1p(const Expression& a);
[[nodiscard]] Expression asinh(const Expression& a);
[[nodiscard]] Expression acosh(const Expression& a);
[[nodiscard]] Expression atanh(const Expression& a);
/// The angle of the point (x, y), above -π and up to π. It has no value at the origin.
[[nodiscard]] Expression atan2(const Expression& y, const Expression& x);

/// These have a value only where both operands have one.
[[nodiscard]] Expression min(const Expression& a, const Expression& b);
[[nodiscard]] Expression max(const Expression& a, const Expression& b);
/// -1, 0 or 1.
[[nodiscard]] Expression sign(const Expression& a);
[[nodiscard]] Expression floor(const Expression& a);
[[nodiscard]] Expression ceil(const Expression& a);

}  // namespace osculate
