#include "numeric/enclosure.hpp"

namespace osculate::detail {
namespace {

/// Finite ends other than zero have exponents within ± this, so the exponent of a product fits an int.
constexpr int largest_exponent = 1 << 28;

thread_local const Precision* current_precision = nullptr;

Dyadic infinity_with_sign(int sign) { return Dyadic(sign).scaled(largest_exponent + 1); }

Dyadic round_to_precision(Dyadic x, int direction) {
  if (x.is_zero()) return x;
  const int top = x.top_bit();
  if (top > largest_exponent)
    return x.sign() == direction ? infinity_with_sign(direction)
                                 : Dyadic(x.sign()).scaled(largest_exponent - 1);
  if (top < -largest_exponent)
    return x.sign() == direction ? Dyadic(direction).scaled(-largest_exponent) : Dyadic();
  const int unit = top - Precision::bits();
  if (x.low_bit() >= unit) return x;
  return round_to_precision(to_multiple(x, unit, direction), direction);
}

/// Rounds a result in that direction, given `near`: the result truncated towards zero, with a relative error
/// below 2^-(bits + 2).
Dyadic round_truncated(const Dyadic& near, bool exact, int direction) {
  if (exact || near.sign() != direction) return round_to_precision(near, direction);
  return round_to_precision(near + Dyadic(direction).scaled(near.top_bit() - Precision::bits()), direction);
}

}  // namespace

Precision::Precision(int bits, BudgetMeter& budget)
    : bits_(bits),
      cost_(1 + static_cast<std::size_t>(bits / 256 + (bits / 640) * (bits / 640))),
      budget_(budget),
      outer_(current_precision) {
  budget.spend_precise(bits);
  current_precision = this;
}

Precision::~Precision() { current_precision = outer_; }

int Precision::bits() { return current_precision->bits_; }

void Precision::spend(std::size_t products) {
  current_precision->budget_.spend(products * current_precision->cost_);
}

bool is_infinite(const Dyadic& x) { return x.low_bit() > largest_exponent; }

Dyadic dyadic_infinity() { return infinity_with_sign(1); }

Dyadic sum(const Dyadic& a, const Dyadic& b, int direction) {
  if (is_infinite(a) || b.is_zero()) return a;
  if (is_infinite(b) || a.is_zero()) return b;
  if (a.top_bit() < b.top_bit()) return sum(b, a, direction);
  // A term far below the other's last place only decides the rounding.
  const int least = a.top_bit() - Precision::bits() - 8;
  if (b.top_bit() > least) return round_to_precision(a + b, direction);
  return round_to_precision(b.sign() == direction ? a + Dyadic(direction).scaled(least) : a, direction);
}

Dyadic product(const Dyadic& a, const Dyadic& b, int direction) {
  if (a.is_zero() || b.is_zero()) return {};
  if (is_infinite(a) || is_infinite(b)) return infinity_with_sign(a.sign() * b.sign());
  Precision::spend(1);
  return round_to_precision(a * b, direction);
}

Dyadic ratio(const Dyadic& a, const Dyadic& b, int direction) {
  if (a.is_zero() || is_infinite(b)) return {};
  if (is_infinite(a) || b.is_zero()) return infinity_with_sign(a.sign());
  if (b.top_bit() == b.low_bit() + 1) return round_to_precision(a.scaled(-b.low_bit()), direction);
  Precision::spend(3);
  const Dyadic near = quotient(a, b, Precision::bits() + 2);
  return round_truncated(near, near * b == a, direction);
}

Dyadic root(const Dyadic& x, int direction) {
  if (x.is_zero() || is_infinite(x)) return x;
  Precision::spend(24);
  const Dyadic near = square_root(x, Precision::bits() + 2);
  return round_truncated(near, near * near == x, direction);
}

Dyadic scaled(const Dyadic& x, int n, int direction) {
  return is_infinite(x) ? x : round_to_precision(x.scaled(n), direction);
}

}  // namespace osculate::detail
