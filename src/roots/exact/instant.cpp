#include "roots/exact/instant.hpp"

#include "numeric/rounding.hpp"

#include <osculate/roots.hpp>

#include <algorithm>
#include <climits>
#include <utility>

namespace osculate::detail {
namespace {

/// One step of Newton's method takes a bracket from doubles to about this many bits, which decide most signs.
constexpr int coarse_bits = 72;

/// A derivative of a function, as a function of its own.
class Derivative final : public SmoothFunction {
 public:
  Derivative(const SmoothFunction& f, int order) : f_(f), order_(order) {}

  [[nodiscard]] Interval derivative(int order, double t) const override {
    return f_.derivative(order_ + order, t);
  }
  [[nodiscard]] double bound(int order, Interval span) const override {
    return f_.bound(order_ + order, span);
  }

 private:
  const SmoothFunction& f_;
  int order_;
};

}  // namespace

Instant::Instant(const Dyadic& t) : exact_(Fraction{t}) { set_bracket(t, t); }

Instant::Instant(std::shared_ptr<const ExpPoly> f, int order, Dyadic lo, Dyadic hi, int before)
    : f_(std::move(f)), order_(order), before_(before) {
  set_bracket(std::move(lo), std::move(hi));
}

void Instant::set_bracket(Dyadic lo, Dyadic hi) {
  lo_ = std::move(lo);
  hi_ = std::move(hi);
  bounds_ = {lo_.enclosure().lo, hi_.enclosure().hi};
}

bool Instant::is_narrower(int bits) const { return hi_ - lo_ <= power_of_two(-bits); }

void Instant::refine(int bits, BudgetMeter& budget) {
  if (is_narrower(bits)) return;
  if (!exact_) return refine_root(bits, budget);
  const Fraction& t = *exact_;
  const int size = std::max(0, t.numerator.top_bit() - t.denominator.top_bit() + 1);
  const Dyadic near = quotient(t.numerator, t.denominator, bits + size + 1);
  const Dyadic slack = power_of_two(-bits - 1);
  set_bracket(std::max(lo_, near - slack), std::min(hi_, near + slack));
}

Dyadic Instant::signed_value(const Dyadic& t, int bits, BudgetMeter& budget) const {
  for (bool first = true;; first = false, bits = budget.deeper(bits)) {
    budget.spend_precise(bits);
    Ball value = f_->precise(order_, t, bits);
    if (value.strict_sign() != 0) return std::move(value.middle);
    if (first && f_->vanishes(order_, {t})) return {};
  }
}

void Instant::narrow_in_doubles() {
  if (exact_) return;
  const Derivative f(*f_, order_);
  const Interval inside{lo_.enclosure().hi, hi_.enclosure().lo};
  if (!(inside.lo < inside.hi) || strict_sign(f.derivative(0, inside.lo)) != before_ ||
      strict_sign(f.derivative(0, inside.hi)) != -before_) {
    return;
  }
  const Interval narrow = polish(f, inside);
  set_bracket(narrow.lo, narrow.hi);
}

void Instant::refine_root(int bits, BudgetMeter& budget) {
  const int precision = budget.capped(std::max(first_bits, (bits + 95) / 64 * 64));
  // A polynomial's values are cheap and exact, and signs alone also find its roots that are doubles.
  bool newton = f_->fastest_rate() > 0;
  while (!is_narrower(bits)) {
    if (const std::optional<double> curvature = newton ? curvature_for_newton() : std::nullopt) {
      newton = newton_step(*curvature, precision, budget);
    } else {
      refine_by_signs(bits, precision, newton, budget);
    }
  }
}

// The test affects only the cost. Where doubles cannot see the slope, their error bound stands in for it.
std::optional<double> Instant::curvature_for_newton() const {
  const double curvature = magnitude(f_->range(order_ + 2, bounds_));
  const double slope = magnitude(f_->derivative(order_ + 1, middle(bounds_)));
  const bool promising = 256 * (hi_ - lo_).nearest() * curvature < slope;
  return promising && curvature > 0 ? std::optional(curvature) : std::nullopt;
}

// By the mean value theorem the root is t - v / s, for the value v at a point t of the bracket and the slope
// s somewhere in it. Let those be within the radii ρ and σ of v₀ and s₀, with σ < |s₀| / 2. Then v / s is
// within 2 (ρ + σ |v₀ / s₀|) / |s₀| of v₀ / s₀. The computed quotient q is more than half of that one, and
// errs by less than 2^-bits of it.
bool Instant::newton_step(double curvature, int precision, BudgetMeter& budget) {
  const Dyadic width = hi_ - lo_;
  const Dyadic t = to_multiple((lo_ + hi_).scaled(-1), width.top_bit() - 4, -1);
  budget.spend_precise(precision);
  Ball slope = f_->precise(order_ + 1, t, precision);
  slope.radius = (slope.radius + width.ceiling() * curvature).ceiling();
  if (!(abs(slope.middle) > slope.radius.scaled(1))) return false;
  const Ball value = f_->precise(order_, t, precision);

  const int bits = std::min(precision, slope.middle.top_bit() - slope.radius.top_bit() + 4);
  const Dyadic step = quotient(value.middle, slope.middle, bits);
  const Dyadic most_step = step.ceiling().scaled(1);
  const Dyadic error =
      ((value.radius + slope.radius * most_step).scaled(2 - slope.middle.top_bit()) + most_step.scaled(-bits))
          .ceiling();
  if (error.is_zero() || error.scaled(3) > width) return false;
  // The ends are rounded outwards to short numbers, and the root stays strictly between them.
  const int unit = error.top_bit() - 2;
  const Dyadic guess = t - step;
  const Dyadic room = error + power_of_two(unit);
  set_bracket(std::max(lo_, to_multiple(guess - room, unit, -1)),
              std::min(hi_, to_multiple(guess + room, unit, 1)));
  return true;
}

// Quadratic interval refinement (Abbott): the secant names one of about 2^leap cells of the bracket. If the
// root is there, the next leap is twice as long, and otherwise half as long, down to bisection.
void Instant::refine_by_signs(int bits, int precision, bool until_newton, BudgetMeter& budget) {
  Dyadic at_lo = signed_value(lo_, precision, budget);
  Dyadic at_hi = signed_value(hi_, precision, budget);
  const auto probe = [&](const Dyadic& t) {
    if (!(lo_ < t && t < hi_)) return;
    Dyadic value = signed_value(t, precision, budget);
    if (value.is_zero()) {
      exact_ = Fraction{t};
      lo_ = hi_ = t;
    } else if (value.sign() == before_) {
      lo_ = t;
      at_lo = std::move(value);
    } else {
      hi_ = t;
      at_hi = std::move(value);
    }
  };
  for (int leap = std::max(4, -(hi_ - lo_).top_bit() / 2); !is_narrower(bits);) {
    const Dyadic width = hi_ - lo_;
    const int cell = std::max(width.top_bit() - 1 - leap, -bits - 1);
    const Dyadic share = leap > 1 ? quotient(at_lo, at_lo - at_hi, leap + 8) : Dyadic(0.5);
    const Dyadic guess = floor((lo_ + width * share).scaled(-cell) + 0.5).scaled(cell);
    probe(guess);
    probe(guess <= lo_ ? guess + power_of_two(cell) : guess - power_of_two(cell));
    leap = is_narrower(-cell) ? 2 * leap : std::max(1, leap / 2);
    set_bracket(lo_, hi_);
    if (until_newton && curvature_for_newton()) return;
  }
}

void Instant::recognise() {
  if (exact_) return;
  const int bits = -(hi_ - lo_).top_bit();
  if (bits <= recognised_at_) return;
  recognised_at_ = bits;
  if (!f_->may_have_rational_root(order_, lo_, hi_)) {
    recognised_at_ = INT_MAX;
    return;
  }
  // Any bracket of width 2^-bits holds a fraction of about bits / 2 bits. Only a simpler one is a hint.
  std::optional<Fraction> t = simplest_between(lo_, hi_, bits / 2 - 4);
  if (!t || !f_->vanishes(order_, *t)) return;
  if (t->denominator.top_bit() == t->denominator.low_bit() + 1) {
    const Dyadic point = t->numerator.scaled(-t->denominator.low_bit());
    set_bracket(point, point);
  }
  exact_ = std::move(t);
}

TaylorTerm Instant::examine(const ExpPoly& g, int order, BudgetMeter& budget) {
  const Interval quick = g.range(order, bounds_);
  if (strict_sign(quick) != 0) return {0, strict_sign(quick), std::log2(std::abs(middle(quick))), {}};
  if (g.is_zero(order) || (f_ && order == order_ && g.is_multiple_of(*f_))) return {};

  bool proved_nonzero = false;
  bool coarse = true;
  for (int bits = budget.capped(first_bits);;) {
    recognise();
    if (exact_ && !proved_nonzero) {
      budget.spend_precise(0);
      if (g.vanishes(order, *exact_)) return {};
      proved_nonzero = true;
    }
    // Narrowing a root takes more bits than its bracket has.
    const int bracket_bits = budget.capped(bits + 16) - 16;
    refine(coarse ? std::min(coarse_bits, bracket_bits) : bracket_bits, budget);
    budget.spend_precise(bits);
    Ball value = g.precise(order, lo_, bits);
    if (lo_ != hi_)
      value.radius = value.radius + (hi_ - lo_) * g.precise_bound(order + 1, std::max(abs(lo_), abs(hi_)));
    if (value.strict_sign() != 0) return {0, value.strict_sign(), log_size(value.middle), {}};
    if (std::exchange(coarse, false) && !is_narrower(bracket_bits)) continue;
    recognise();
    if (!exact_ && bits >= std::max(g.deepest_bits(), f_->deepest_bits())) {
      return {0, 0, 0, (abs(value.middle) + value.radius).top_bit()};
    }
    bits = budget.deeper(bits);
  }
}

int Instant::sign(const ExpPoly& g, int order, BudgetMeter& budget) { return examine(g, order, budget).sign; }

TaylorTerm Instant::leading_term(const ExpPoly& g, BudgetMeter& budget) {
  if (g.is_zero()) return {};
  std::optional<int> doubt;
  for (int order = 0; order <= g.highest_order(); ++order) {
    const TaylorTerm here = examine(g, order, budget);
    if (here.sign != 0) return {order, here.sign, here.log_size, doubt};
    // If only a higher derivative is in doubt, the value is zero, which any bound covers.
    if (here.doubt && !doubt) doubt = order == 0 ? *here.doubt : -g.deepest_bits();
  }
  throw Error("a gap and all its derivatives are below the deepest precision");
}

int compare(Instant& x, Instant& y, BudgetMeter& budget) {
  const auto by_brackets = [&] { return x.hi_ < y.lo_ ? -1 : y.hi_ < x.lo_ ? 1 : 0; };
  if (by_brackets() != 0) return by_brackets();
  if (x.exact_ && y.exact_) {
    return (x.exact_->numerator * y.exact_->denominator - y.exact_->numerator * x.exact_->denominator).sign();
  }
  if (y.exact_) return -compare(y, x, budget);

  const TaylorTerm value = x.examine(*y.f_, y.order_, budget);
  for (int bits = 64; by_brackets() == 0; bits *= 2) {
    const bool within = y.lo_ <= x.lo_ && x.hi_ <= y.hi_;
    if (within) return value.sign * -y.before_;
    if (value.doubt) return 0;
    if (bits > limits::precision) throw Error("two instants are closer than the deepest precision");
    x.refine(bits, budget);
    // If they differ, the bracket of y comes clear of x. If x is a root too, it is not an end of that
    // bracket.
    if (value.sign != 0) y.refine(bits, budget);
  }
  return by_brackets();
}

}  // namespace osculate::detail
