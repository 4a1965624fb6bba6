// Each function is written in the operations that the root finder knows, in a form that loses no digits for a
// large argument.

#include "roots/expression/formula.hpp"

#include <osculate/functions.hpp>

namespace osculate {
namespace {

using detail::Formula;
using detail::select;
using detail::select_continuously;

/// The odd function that is `magnitude` for a positive `a`. @pre The magnitude is zero where `a` is.
Expression with_sign_of(const Expression& a, const Expression& magnitude) {
  return select_continuously(a, magnitude, -magnitude);
}

bool is_zero(const Expression& a) {
  return Formula::of(a)->op == Formula::Op::constant && Formula::of(a)->value == 0;
}

/// a - b. With a zero left out, the roots of the other operand are known to be those of the difference.
Expression difference(const Expression& a, const Expression& b) {
  return is_zero(b) ? a : is_zero(a) ? -b : a - b;
}

}  // namespace

Expression cbrt(const Expression& a) { return with_sign_of(a, pow(abs(a), Expression(1) / 3)); }
Expression hypot(const Expression& a, const Expression& b) { return sqrt(a * a + b * b); }
Expression expm1(const Expression& a) { return exp(a) - 1; }
Expression log1p(const Expression& a) { return log(1 + a); }
Expression asinh(const Expression& a) { return with_sign_of(a, log(abs(a) + sqrt(a * a + 1))); }
Expression acosh(const Expression& a) { return log(a + sqrt(a - 1) * sqrt(a + 1)); }
Expression atanh(const Expression& a) { return (log(1 + a) - log(1 - a)) / 2; }

// By the half-angle formula, this is the angle of the point (|x|, y). Its divisor is zero only at the origin.
Expression atan2(const Expression& y, const Expression& x) {
  const Expression mirrored = 2 * atan(y / (hypot(x, y) + abs(x)));
  return select(x, mirrored, select(y, Expression::pi(), -Expression::pi()) - mirrored);
}

Expression min(const Expression& a, const Expression& b) {
  return select_continuously(difference(a, b), b, a);
}
Expression max(const Expression& a, const Expression& b) {
  return select_continuously(difference(a, b), a, b);
}
Expression sign(const Expression& a) { return select(a, 1, 0) - select(-a, 1, 0); }
Expression floor(const Expression& a) { return Formula::make({Formula::Op::floor}, a, a, detail::sin_pi(a)); }
Expression ceil(const Expression& a) { return -floor(-a); }

}  // namespace osculate
