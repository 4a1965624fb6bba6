#include "ccd/rigid2d/shape/predicates.hpp"

#include "numeric/dyadic.hpp"
#include "numeric/rounding.hpp"

namespace osculate::detail {

int cross_sign(Arrow a, Arrow b) {
  const Vec2 p = a.to - a.from;
  const Vec2 q = b.to - b.from;
  // Each product has three roundings in it, and their difference adds a fourth.
  const double left = p.x * q.y;
  const double right = p.y * q.x;
  const double error = 5 * roundoff * (std::abs(left) + std::abs(right)) + underflow_pad;
  if (std::abs(left - right) > error) return left > right ? 1 : -1;
  // A rounded difference of two doubles is zero only if the exact one is, so both products are exactly zero.
  if ((p.x == 0 || q.y == 0) && (p.y == 0 || q.x == 0)) return 0;
  const auto exact = [](double to, double from) { return Dyadic(to) - from; };
  return (exact(a.to.x, a.from.x) * exact(b.to.y, b.from.y) -
          exact(a.to.y, a.from.y) * exact(b.to.x, b.from.x))
      .sign();
}

int dot_sign(Arrow a, Arrow b) { return cross_sign(a, {perpendicular(b.from), perpendicular(b.to)}); }

}  // namespace osculate::detail
