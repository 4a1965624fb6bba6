#include "roots/exact/instant.hpp"

#include "roots/exact/enclose.hpp"
#include "roots/exact/narrowing.hpp"

#include <utility>

namespace osculate::detail {

template class RealRoot<ExpPoly>;

namespace {

/// One step of Newton's method takes a bracket from doubles to about this many bits, which decide most signs.
constexpr int coarse_bits = 72;

/// A bound on |f″| over the bracket, for the derivative f that defines the root, if Newton's method is likely
/// to narrow that bracket well.
///
/// The test affects only the cost. Where doubles cannot see the slope, their error bound stands in for it.
std::optional<double> curvature_for_newton(const Instant& root) {
  const ExpPoly& f = *root.function();
  const double curvature = magnitude(f.range(root.order() + 2, root.bounds()));
  const double slope = magnitude(f.derivative(root.order() + 1, middle(root.bounds())));
  const bool is_promising = 256 * (root.hi() - root.lo()).nearest() * curvature < slope;
  return is_promising && curvature > 0 ? std::optional(curvature) : std::nullopt;
}

/// One step of the interval Newton method. If it would gain too little, it changes nothing and returns false.
///
/// By the mean value theorem the root is t - v / s, where v is the value at a point t of the bracket and s is
/// the slope somewhere in the bracket. Let v be within ρ of the computed v₀, and s within σ of the computed
/// s₀, with σ < |s₀| / 2. Then v / s is within 2 (ρ + σ |v₀ / s₀|) / |s₀| of v₀ / s₀. The computed step is
/// more than half of v₀ / s₀, and its relative error is below 2^-bits.
bool newton_step(Instant& root, double curvature, int precision, BudgetMeter& budget) {
  const ExpPoly& f = *root.function();
  const Dyadic width = root.hi() - root.lo();
  const Dyadic t = to_multiple((root.lo() + root.hi()).scaled(-1), width.top_bit() - 4, -1);
  budget.spend_precise(precision);
  Ball slope = f.precise(root.order() + 1, t, precision);
  slope.radius = (slope.radius + width.ceiling() * curvature).ceiling();
  if (!(abs(slope.middle) > slope.radius.scaled(1))) return false;
  const Ball value = f.precise(root.order(), t, precision);

  const int bits = std::min(precision, slope.middle.top_bit() - slope.radius.top_bit() + 4);
  const Dyadic step = quotient(value.middle, slope.middle, bits);
  const Dyadic step_bound = step.ceiling().scaled(1);
  const Dyadic error = ((value.radius + slope.radius * step_bound).scaled(2 - slope.middle.top_bit()) +
                        step_bound.scaled(-bits))
                           .ceiling();
  if (error.is_zero() || error.scaled(3) > width) return false;
  // The ends are rounded outwards to short numbers, and the root stays strictly between them.
  const int unit = error.top_bit() - 2;
  const Dyadic guess = t - step;
  const Dyadic margin = error + power_of_two(unit);
  root.shrink_to(to_multiple(guess - margin, unit, -1), to_multiple(guess + margin, unit, 1));
  return true;
}

/// As `derivative_at`, for a time very near to a root of a high order, such as the least double after 0. The
/// value there has thousands of leading zeros, but the first Taylor term at the root has none.
///
/// Let the derivatives from `order` up to k vanish at t₀, but for the last, which is c. With e = t - t₀ and
/// j = k - `order`, Taylor's theorem gives the value (c + x) eʲ / j!, where |x| is at most |e| times a bound
/// on the next derivative. The result is empty unless c outweighs x.
std::optional<TaylorTerm> term_beside_root(const ExpPoly& g, int order, const Dyadic& t,
                                           BudgetMeter& budget) {
  const Dyadic root = g.time_of_zero_angle();
  const Dyadic step = t - root;
  if (step.is_zero() || step.top_bit() > -first_bits) return std::nullopt;
  const int bits = budget.capped(first_bits);
  TaylorTerm term{0, 1, 0, {}};
  for (int k = order; k <= order + g.highest_order(); ++k) {
    budget.spend_precise(bits);
    const Ball c = g.precise(k, root, bits);
    if (c.strict_sign() == 0 && g.vanishes(k, {root})) {
      term.sign *= step.sign();
      term.log_size += log_size(step) - std::log2(k + 1 - order);
      continue;
    }
    const Dyadic error = c.radius + abs(step) * g.precise_bound(k + 1, abs(root) + abs(step));
    // The margin makes the size accurate too.
    if (!(abs(c.middle) > error.scaled(40))) return std::nullopt;
    return TaylorTerm{0, term.sign * c.middle.sign(), term.log_size + log_size(c.middle), {}};
  }
  return std::nullopt;
}

/// The sign and the size of a derivative of `g` at `t`, as a term of order 0. It tries doubles, then the
/// exact tests, and then ever more bits.
TaylorTerm derivative_at(const ExpPoly& g, int order, Instant& t, BudgetMeter& budget) {
  const Interval quick = g.range(order, t.bounds());
  if (strict_sign(quick) != 0) return {0, strict_sign(quick), std::log2(std::abs(middle(quick))), {}};
  const ExpPoly* f = t.function();
  if (g.is_zero(order) || (f != nullptr && order == t.order() && g.is_multiple_of(*f))) return {};
  if (t.lo() == t.hi()) {
    if (const std::optional<TaylorTerm> term = term_beside_root(g, order, t.lo(), budget)) return *term;
  }

  const int deepest = std::max(g.deepest_bits(), f != nullptr ? f->deepest_bits() : 0);
  bool is_nonzero = false;
  bool is_coarse = true;
  for (int bits = budget.capped(first_bits);;) {
    t.detect_fraction();
    if (const std::optional<Fraction>& exact = t.exact(); exact && !is_nonzero) {
      budget.spend_precise(0);
      if (g.vanishes(order, *exact)) return {};
      is_nonzero = true;
    }
    // Narrowing a root takes more bits than its bracket has.
    const int bracket_bits = budget.capped(bits + 16) - 16;
    t.refine(is_coarse ? std::min(coarse_bits, bracket_bits) : bracket_bits, budget);
    budget.spend_precise(bits);
    const Ball value = enclose_on_bracket(g, order, t, bits);
    if (value.strict_sign() != 0) return {0, value.strict_sign(), log_size(value.middle), {}};
    if (std::exchange(is_coarse, false) && !t.is_narrower(bracket_bits)) continue;
    t.detect_fraction();
    if (!t.exact() && bits >= deepest) return {0, 0, 0, (abs(value.middle) + value.radius).top_bit()};
    bits = budget.deeper(bits);
  }
}

}  // namespace

Dyadic signed_value(const ExpPoly& f, int order, const Dyadic& t, int bits, BudgetMeter& budget) {
  for (bool is_first = true;; is_first = false, bits = budget.deeper(bits)) {
    budget.spend_precise(bits);
    Ball value = f.precise(order, t, bits);
    if (value.strict_sign() != 0) return std::move(value.middle);
    if (is_first && f.vanishes(order, {t})) return {};
  }
}

void narrow(Instant& root, int bits, BudgetMeter& budget) {
  const int precision = budget.capped(std::max(first_bits, (bits + 95) / 64 * 64));
  // A polynomial's values are cheap and exact, and signs alone also find its roots that are doubles.
  bool try_newton = root.function()->fastest_rate() > 0;
  while (!root.is_narrower(bits)) {
    if (const std::optional<double> curvature = try_newton ? curvature_for_newton(root) : std::nullopt) {
      try_newton = newton_step(root, *curvature, precision, budget);
    } else {
      narrow_by_signs(root, bits, precision, budget,
                      [&] { return try_newton && curvature_for_newton(root); });
    }
  }
}

std::optional<int> sign_at(const ExpPoly& g, int order, Instant& t, BudgetMeter& budget) {
  const TaylorTerm value = derivative_at(g, order, t, budget);
  return value.doubt ? std::nullopt : std::optional(value.sign);
}

TaylorTerm leading_term_at(const ExpPoly& g, Instant& t, BudgetMeter& budget) {
  if (g.is_zero()) return {};
  std::optional<int> doubt;
  for (int order = 0; order <= g.highest_order(); ++order) {
    const TaylorTerm term = derivative_at(g, order, t, budget);
    if (term.sign != 0) return {order, term.sign, term.log_size, doubt};
    // If only a higher derivative is in doubt, the value is zero, which any bound covers.
    if (term.doubt && !doubt) doubt = order == 0 ? *term.doubt : -g.deepest_bits();
  }
  throw Error("a gap and all its derivatives are below the deepest precision");
}

}  // namespace osculate::detail
