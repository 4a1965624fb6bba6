#include "numeric/dyadic.hpp"

#include <boost/multiprecision/cpp_int.hpp>

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <new>
#include <utility>

namespace osculate::detail {
namespace {

namespace mp = boost::multiprecision;

// 384 bits without allocation hold the products of doubles that gaps are made of.
using Integer = mp::number<mp::cpp_int_backend<384, 0, mp::signed_magnitude, mp::unchecked>, mp::et_off>;

Integer shifted_up(const Integer& m, int n) { return m << static_cast<unsigned>(n); }

/// m / 2^n, cut towards zero.
Integer shifted_down(Integer m, int n) {
  const bool negative = m.sign() < 0;
  if (negative) m.backend().negate();
  m >>= static_cast<unsigned>(n);
  if (negative) m.backend().negate();
  return m;
}

/// m * 2^n, cut towards zero.
Integer shifted(const Integer& m, int n) { return n >= 0 ? shifted_up(m, n) : shifted_down(m, -n); }

constexpr int limb_bits = sizeof(mp::limb_type) * 8;

int length(const Integer& m) {
  const auto last = m.backend().size() - 1;
  return static_cast<int>(last + 1) * limb_bits - std::countl_zero(m.backend().limbs()[last]);
}

int trailing_zeros(const Integer& m) {
  const mp::limb_type* limb = m.backend().limbs();
  int zeros = 0;
  for (; *limb == 0; ++limb) zeros += limb_bits;
  return zeros + std::countr_zero(*limb);
}

/// ⌊√m⌋ by Newton's iteration, which falls to it from any start above.
Integer integer_root(const Integer& m) {
  const int dropped = std::max(0, length(m) - 50) / 2;
  const double head = std::sqrt(shifted_down(m, 2 * dropped).convert_to<double>());
  Integer x = shifted_up(Integer(static_cast<std::uint64_t>(head) + 2), dropped);
  for (;;) {
    Integer next = shifted_down(x + m / x, 1);
    if (next >= x) return x;
    x = std::move(next);
  }
}

}  // namespace

struct DyadicParts {
  static_assert(sizeof(Integer) <= sizeof(Dyadic::mantissa_) && alignof(Integer) <= 16);

  static Integer& mantissa(Dyadic& x) { return *std::launder(reinterpret_cast<Integer*>(&x.mantissa_)); }
  static const Integer& mantissa(const Dyadic& x) {
    return *std::launder(reinterpret_cast<const Integer*>(&x.mantissa_));
  }

  static Dyadic make(Integer m, int exponent) {
    Dyadic x;
    if (m.is_zero()) return x;
    const int zeros = trailing_zeros(m);
    mantissa(x) = zeros == 0 ? std::move(m) : shifted_down(std::move(m), zeros);
    x.exponent_ = exponent + zeros;
    return x;
  }
};

namespace {

const Integer& mantissa(const Dyadic& x) { return DyadicParts::mantissa(x); }
Dyadic make(Integer m, int exponent) { return DyadicParts::make(std::move(m), exponent); }

/// x / 2^exponent, cut towards zero.
Integer in_units(const Dyadic& x, int exponent) { return shifted(mantissa(x), x.low_bit() - exponent); }

/// exp(ix) by halving x to below 2^-8, summing the series in fixed point, and squaring back.
///
/// In units of the last place, each of the n <= width / 8 terms errs by less than 2, and so do the argument
/// and the tail together. A squaring at most doubles the error, to first order, and adds 2. That leaves less
/// than 2^halvings * (4n + 16) units, which 24 guard bits cover for any width below 2^24.
Complex compute_exp_i(const Dyadic& x, int bits) {
  const int halvings = std::max(0, x.top_bit() + 8);
  const int width = bits + halvings + 24;
  const Integer small = in_units(abs(x), halvings - width);
  Integer term = shifted_up(Integer(1), width);
  std::array<Integer, 2> part{term, Integer(0)};
  for (unsigned n = 1; !term.is_zero(); ++n) {
    term = shifted_down(term * small, width) / n;
    if (n % 4 < 2) {
      part[n % 2] += term;
    } else {
      part[n % 2] -= term;
    }
  }
  for (int i = 0; i < halvings; ++i) {
    part = {shifted_down((part[0] + part[1]) * (part[0] - part[1]), width),
            shifted_down(part[0] * part[1], width - 1)};
  }
  return {make(part[0], -width), make(part[1] * x.sign(), -width)};
}

}  // namespace

// NOLINTBEGIN(cppcoreguidelines-pro-type-member-init): the integer is built in the storage
Dyadic::Dyadic() noexcept { new (&mantissa_) Integer(); }

Dyadic::Dyadic(double x) : Dyadic() {
  if (x == 0) return;
  const auto whole = static_cast<std::uint64_t>(std::abs(std::frexp(x, &exponent_)) * 0x1p53);
  const int zeros = std::countr_zero(whole);
  Integer& m = DyadicParts::mantissa(*this);
  m = whole >> zeros;
  if (x < 0) m.backend().negate();
  exponent_ += zeros - 53;
}

Dyadic::Dyadic(const Dyadic& other) : exponent_(other.exponent_) {
  new (&mantissa_) Integer(mantissa(other));
}

Dyadic::Dyadic(Dyadic&& other) noexcept : exponent_(other.exponent_) {
  new (&mantissa_) Integer(std::move(DyadicParts::mantissa(other)));
}
// NOLINTEND(cppcoreguidelines-pro-type-member-init)

Dyadic& Dyadic::operator=(const Dyadic& other) {
  if (this != &other) {
    DyadicParts::mantissa(*this) = mantissa(other);
    exponent_ = other.exponent_;
  }
  return *this;
}

Dyadic& Dyadic::operator=(Dyadic&& other) noexcept {
  if (this != &other) {
    DyadicParts::mantissa(*this) = std::move(DyadicParts::mantissa(other));
    exponent_ = other.exponent_;
  }
  return *this;
}

Dyadic::~Dyadic() { DyadicParts::mantissa(*this).~Integer(); }

int Dyadic::sign() const noexcept { return mantissa(*this).sign(); }

int Dyadic::top_bit() const { return length(mantissa(*this)) + exponent_; }

Dyadic Dyadic::scaled(int n) const {
  Dyadic x = *this;
  if (!is_zero()) x.exponent_ += n;
  return x;
}

Dyadic Dyadic::ceiling() const {
  if (length(mantissa(*this)) <= 32) return abs(*this);
  const int unit = top_bit() - 32;
  return make(mp::abs(in_units(*this, unit)) + 1, unit);
}

Interval Dyadic::enclosure() const {
  if (is_zero()) return {0, 0};
  Interval size{DBL_MAX, HUGE_VAL};
  if (top_bit() <= DBL_MAX_EXP) {
    const int unit = std::max(top_bit() - 53, -1074);
    const auto whole = static_cast<double>(mp::abs(in_units(*this, unit)).convert_to<std::uint64_t>());
    size = {std::ldexp(whole, unit), std::ldexp(whole + (exponent_ < unit ? 1 : 0), unit)};
  }
  return sign() > 0 ? size : Interval{-size.hi, 0 - size.lo};
}

double Dyadic::nearest() const {
  if (is_zero()) return 0;
  // The leading 62 bits, the last of them set if any were dropped, round as the whole number does.
  const int unit = top_bit() - 62;
  const auto head = mp::abs(in_units(*this, unit)).convert_to<std::int64_t>() | (exponent_ < unit ? 1 : 0);
  return std::ldexp(static_cast<double>(head) * sign(), unit);
}

Dyadic operator+(const Dyadic& a, const Dyadic& b) {
  if (a.is_zero()) return b;
  if (b.is_zero()) return a;
  if (a.exponent_ < b.exponent_) return make(mantissa(a) + in_units(b, a.exponent_), a.exponent_);
  return make(in_units(a, b.exponent_) + mantissa(b), b.exponent_);
}

Dyadic operator-(const Dyadic& a, const Dyadic& b) { return a + -b; }

Dyadic operator*(const Dyadic& a, const Dyadic& b) {
  Dyadic product;
  if (a.is_zero() || b.is_zero()) return product;
  mp::multiply(DyadicParts::mantissa(product), mantissa(a), mantissa(b));
  product.exponent_ = a.exponent_ + b.exponent_;
  return product;
}

Dyadic operator-(Dyadic a) {
  DyadicParts::mantissa(a).backend().negate();
  return a;
}

bool operator==(const Dyadic& a, const Dyadic& b) {
  return a.exponent_ == b.exponent_ && mantissa(a) == mantissa(b);
}

std::strong_ordering operator<=>(const Dyadic& a, const Dyadic& b) {
  if (a.sign() != b.sign() || a.is_zero()) return a.sign() <=> b.sign();
  if (a.top_bit() != b.top_bit()) return a.sign() * a.top_bit() <=> a.sign() * b.top_bit();
  return (a - b).sign() <=> 0;
}

Dyadic abs(Dyadic x) { return x.sign() < 0 ? -std::move(x) : std::move(x); }

Dyadic power_of_two(int n) { return Dyadic(1).scaled(n); }

double log_size(const Dyadic& x) {
  return x.top_bit() + std::log2(std::abs(x.scaled(-x.top_bit()).nearest()));
}

Dyadic quotient(const Dyadic& a, const Dyadic& b, int bits) {
  const int shift = std::max(0, bits + 1 + length(mantissa(b)) - length(mantissa(a)));
  return make(shifted_up(mantissa(a), shift) / mantissa(b), a.low_bit() - b.low_bit() - shift);
}

Dyadic square_root(const Dyadic& x, int bits) {
  if (x.is_zero()) return x;
  int unit = std::min(x.low_bit(), x.top_bit() - 2 * bits - 2);
  if (unit % 2 != 0) --unit;
  return make(integer_root(in_units(x, unit)), unit / 2);
}

Dyadic floor(const Dyadic& x) { return to_multiple(x, 0, -1); }

Dyadic to_multiple(const Dyadic& x, int unit, int way) {
  if (x.low_bit() >= unit || x.is_zero()) return x;
  Integer whole = in_units(x, unit);
  if (x.sign() == way) whole += way;
  return make(std::move(whole), unit);
}

Complex exp_i(const Dyadic& x, int bits) {
  if (x.is_zero()) return {1, 0};
  // All the gaps of two bodies, and all their derivatives, ask for the same three angles at an instant.
  // Only an equal precision is reused, so that no result depends on what the thread did before.
  struct Entry {
    Dyadic x;
    int bits = 0;
    Complex value;
  };
  thread_local std::array<Entry, 8> recent;
  thread_local std::size_t oldest = 0;
  for (const Entry& entry : recent) {
    if (entry.bits == bits && entry.x == x) return entry.value;
  }
  oldest = (oldest + 1) % recent.size();
  recent[oldest] = {x, bits, compute_exp_i(x, bits)};
  return recent[oldest].value;
}

std::optional<Fraction> simplest_between(const Dyadic& lo, const Dyadic& hi, int bits) {
  if (lo.sign() <= 0 && hi.sign() >= 0) return Fraction{0};
  if (hi.sign() < 0) {
    std::optional<Fraction> mirrored = simplest_between(-hi, -lo, bits);
    if (mirrored) mirrored->numerator = -mirrored->numerator;
    return mirrored;
  }
  // Expand both ends, a/b and c/d, as continued fractions until an integer lies between their tails.
  const int unit = std::min({lo.low_bit(), hi.low_bit(), 0});
  Integer a = in_units(lo, unit);
  Integer c = in_units(hi, unit);
  Integer b = shifted_up(Integer(1), -unit);
  Integer d = b;
  std::array<Integer, 2> numerators{Integer(0), Integer(1)};
  std::array<Integer, 2> denominators{Integer(1), Integer(0)};
  for (;;) {
    Integer whole;
    Integer rest;
    mp::divide_qr(a, b, whole, rest);
    const bool last = rest.is_zero() || (whole + 1) * d <= c;
    if (last && !rest.is_zero()) ++whole;
    numerators = {numerators[1], whole * numerators[1] + numerators[0]};
    denominators = {denominators[1], whole * denominators[1] + denominators[0]};
    if (length(denominators[1]) > bits) return std::nullopt;
    if (last) return Fraction{make(numerators[1], 0), make(denominators[1], 0)};
    a = std::exchange(d, rest);
    c = std::exchange(b, c - whole * a);
  }
}

}  // namespace osculate::detail
