#include "numeric/enclosure.hpp"

namespace osculate::detail {
namespace {

/// Finite ends are within 2^±this, so the exponent of a product fits an int.
constexpr int widest = 1 << 28;

thread_local const Precision* innermost = nullptr;

Dyadic endless_with_sign(int sign) { return Dyadic(sign).scaled(widest + 1); }

Dyadic cut_to_precision(Dyadic x, int way) {
  if (x.is_zero()) return x;
  const int top = x.top_bit();
  if (top > widest) return x.sign() == way ? endless_with_sign(way) : Dyadic(x.sign()).scaled(widest - 1);
  if (top < -widest) return x.sign() == way ? Dyadic(way).scaled(-widest) : Dyadic();
  const int unit = top - Precision::bits();
  if (x.low_bit() >= unit) return x;
  return cut_to_precision(to_multiple(x, unit, way), way);
}

/// `near` was cut towards zero, with a relative error below 2^-(bits + 2).
Dyadic outwards(const Dyadic& near, bool exact, int way) {
  if (exact || near.sign() != way) return cut_to_precision(near, way);
  return cut_to_precision(near + Dyadic(way).scaled(near.top_bit() - Precision::bits()), way);
}

}  // namespace

Precision::Precision(int bits, BudgetMeter& budget)
    : bits_(bits),
      cost_(1 + static_cast<std::size_t>(bits / 256 + (bits / 640) * (bits / 640))),
      budget_(budget),
      outer_(innermost) {
  budget.spend_precise(bits);
  innermost = this;
}

Precision::~Precision() { innermost = outer_; }

int Precision::bits() { return innermost->bits_; }

void Precision::spend(std::size_t products) { innermost->budget_.spend(products * innermost->cost_); }

bool is_infinite(const Dyadic& x) { return x.low_bit() > widest; }

Dyadic dyadic_infinity() { return endless_with_sign(1); }

Dyadic sum(const Dyadic& a, const Dyadic& b, int way) {
  if (is_infinite(a) || b.is_zero()) return a;
  if (is_infinite(b) || a.is_zero()) return b;
  if (a.top_bit() < b.top_bit()) return sum(b, a, way);
  // A term far below the other's last place only decides the rounding.
  const int least = a.top_bit() - Precision::bits() - 8;
  if (b.top_bit() > least) return cut_to_precision(a + b, way);
  return cut_to_precision(b.sign() == way ? a + Dyadic(way).scaled(least) : a, way);
}

Dyadic product(const Dyadic& a, const Dyadic& b, int way) {
  if (a.is_zero() || b.is_zero()) return {};
  if (is_infinite(a) || is_infinite(b)) return endless_with_sign(a.sign() * b.sign());
  Precision::spend(1);
  return cut_to_precision(a * b, way);
}

Dyadic ratio(const Dyadic& a, const Dyadic& b, int way) {
  if (a.is_zero() || is_infinite(b)) return {};
  if (is_infinite(a) || b.is_zero()) return endless_with_sign(a.sign());
  Precision::spend(3);
  const Dyadic near = quotient(a, b, Precision::bits() + 2);
  return outwards(near, near * b == a, way);
}

Dyadic root(const Dyadic& x, int way) {
  if (x.is_zero() || is_infinite(x)) return x;
  Precision::spend(24);
  const Dyadic near = square_root(x, Precision::bits() + 2);
  return outwards(near, near * near == x, way);
}

Dyadic scaled(const Dyadic& x, int n, int way) {
  return is_infinite(x) ? x : cut_to_precision(x.scaled(n), way);
}

}  // namespace osculate::detail
