#include "roots/instant.hpp"

#include "numeric/rounding.hpp"

#include <algorithm>

namespace osculate::detail {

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

void Instant::refine(int bits, Budget& budget) {
  if (is_narrower(bits)) return;
  if (!exact_) return refine_root(bits, budget);
  const Fraction& t = *exact_;
  const int size = std::max(0, t.numerator.top_bit() - t.denominator.top_bit() + 1);
  const Dyadic near = quotient(t.numerator, t.denominator, bits + size + 1);
  const Dyadic slack = power_of_two(-bits - 1);
  set_bracket(std::max(lo_, near - slack), std::min(hi_, near + slack));
}

Dyadic Instant::signed_value(const Dyadic& t, int bits, Budget& budget) const {
  for (bool first = true;; first = false, bits = budget.deeper(bits)) {
    budget.spend_precise(bits);
    Ball value = f_->precise(order_, t, bits);
    if (value.strict_sign() != 0) return std::move(value.middle);
    if (first && f_->vanishes(order_, {t})) return {};
  }
}

// Quadratic interval refinement (Abbott): the secant names one of about 2^leap cells of the bracket. If the
// root is there, the next leap is twice as long, and otherwise half as long, down to bisection.
void Instant::refine_root(int bits, Budget& budget) {
  const int precision = budget.capped(std::max(first_bits, (bits + 95) / 64 * 64));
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
  }
  set_bracket(lo_, hi_);
}

void Instant::recognise() {
  if (exact_) return;
  const int bits = -(hi_ - lo_).top_bit();
  if (bits <= recognised_at_) return;
  recognised_at_ = bits;
  // Any bracket of width 2^-bits holds a fraction of about bits / 2 bits. Only a simpler one is a hint.
  std::optional<Fraction> t = simplest_between(lo_, hi_, bits / 2 - 4);
  if (!t || !f_->vanishes(order_, *t)) return;
  if (t->denominator.top_bit() == t->denominator.low_bit() + 1) {
    const Dyadic point = t->numerator.scaled(-t->denominator.low_bit());
    set_bracket(point, point);
  }
  exact_ = std::move(t);
}

Germ Instant::examine(const ExpPoly& g, int order, Budget& budget) {
  const Interval quick = g.range(order, bounds_);
  if (strict_sign(quick) != 0) return {0, strict_sign(quick), std::log2(std::abs(middle(quick))), {}};
  if (g.is_zero(order) || (f_ && order == order_ && g.is_multiple_of(*f_))) return {};

  bool proved_nonzero = false;
  for (int bits = budget.capped(first_bits);;) {
    recognise();
    if (exact_ && !proved_nonzero) {
      budget.spend_precise(0);
      if (g.vanishes(order, *exact_)) return {};
      proved_nonzero = true;
    }
    // Narrowing a root takes more bits than its bracket has.
    refine(budget.capped(bits + 16) - 16, budget);
    budget.spend_precise(bits);
    Ball value = g.precise(order, lo_, bits);
    value.radius = value.radius + (hi_ - lo_) * g.precise_bound(order + 1, std::max(abs(lo_), abs(hi_)));
    if (value.strict_sign() != 0) return {0, value.strict_sign(), log_size(value.middle), {}};
    recognise();
    if (!exact_ && bits >= std::max(g.deepest_bits(), f_->deepest_bits())) {
      return {0, 0, 0, (abs(value.middle) + value.radius).top_bit()};
    }
    bits = budget.deeper(bits);
  }
}

int Instant::sign(const ExpPoly& g, int order, Budget& budget) { return examine(g, order, budget).sign; }

Germ Instant::germ(const ExpPoly& g, Budget& budget) {
  if (g.is_zero()) return {};
  std::optional<int> doubt;
  for (int order = 0; order <= g.highest_order(); ++order) {
    const Germ here = examine(g, order, budget);
    if (here.sign != 0) return {order, here.sign, here.log_size, doubt};
    // If only a higher derivative is in doubt, the value is zero, which any bound covers.
    if (here.doubt && !doubt) doubt = order == 0 ? *here.doubt : -g.deepest_bits();
  }
  throw Error("a gap and all its derivatives are below the deepest precision");
}

int compare(Instant& x, Instant& y, Budget& budget) {
  const auto by_brackets = [&] { return x.hi_ < y.lo_ ? -1 : y.hi_ < x.lo_ ? 1 : 0; };
  if (by_brackets() != 0) return by_brackets();
  if (x.exact_ && y.exact_) {
    return (x.exact_->numerator * y.exact_->denominator - y.exact_->numerator * x.exact_->denominator).sign();
  }
  if (y.exact_) return -compare(y, x, budget);

  const Germ value = x.examine(*y.f_, y.order_, budget);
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
