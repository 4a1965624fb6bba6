// Checked alone, since the lint's analyser misreads the storage of a `Dyadic` when it also sees
// the callers.

#include "numeric/dyadic.hpp"

#include "numeric/limbs.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace osculate::detail {
namespace {

/// The leading 64 bits of |x|, with the highest one set. @pre `x` is not zero.
Limb leading_bits(const Dyadic& x) {
  const std::span<const Limb> limbs = x.limbs();
  const auto spare = static_cast<unsigned>(std::countl_zero(limbs.back())) & 63U;
  const Limb next = limbs.size() > 1 ? limbs[limbs.size() - 2] : 0;
  return (limbs.back() << spare) | ((next >> 1U) >> (63U - spare));
}

/// As `std::ldexp`, but without a call where 2^n is a normal double.
double times_two_to(double x, int n) {
  if (n < -1022 || n > 1023) return std::ldexp(x, n);
  return x * std::bit_cast<double>(static_cast<std::uint64_t>(n + 1023) << 52U);
}

/// Adds `carry` to the limbs from `x` on. @pre The sum fits.
void propagate_carry(Limb* x, Limb carry) {
  for (; carry != 0; ++x) carry = ++*x == 0 ? 1 : 0;
}

/// Subtracts `borrow` from `count` limbs, and returns what is left of it.
Limb propagate_borrow(Limb* x, std::size_t count, Limb borrow) {
  for (std::size_t i = 0; i < count && borrow != 0; ++i) borrow = x[i]-- == 0 ? 1 : 0;
  return borrow;
}

}  // namespace

Dyadic::Dyadic(std::span<const Limb> magnitude, bool negative, int exponent) {
  const Limb* first = magnitude.data();
  const Limb* end = first + magnitude.size();
  while (end != first && end[-1] == 0) --end;
  if (end == first) return;
  for (; *first == 0; ++first) exponent += limb_bits;
  const auto zeros = static_cast<unsigned>(std::countr_zero(*first));
  const auto whole = static_cast<std::size_t>(end - first) - 1;
  const Limb last = first[whole] >> zeros;
  Limb* const out = allocate(last == 0 ? whole : whole + 1, negative);
  for (std::size_t i = 0; i < whole; ++i) out[i] = limb_between(first[i + 1], first[i], zeros);
  if (last != 0) out[whole] = last;
  exponent_ = exponent + static_cast<int>(zeros);
}

inline Dyadic Dyadic::of_two_limbs(Limb high, Limb low, bool negative, int exponent) {
  Dyadic x;
  if (low == 0) {
    low = std::exchange(high, 0);
    exponent += limb_bits;
  }
  if (low == 0) return x;
  const auto zeros = static_cast<unsigned>(std::countr_zero(low));
  x.storage_.local[0] = limb_between(high, low, zeros);
  x.storage_.local[1] = high >> zeros;
  x.size_ = (high >> zeros == 0 ? 1 : 2) * (negative ? -1 : 1);
  x.exponent_ = exponent + static_cast<int>(zeros);
  return x;
}

inline Limb* Dyadic::allocate(std::size_t limb_count, bool negative) {
  const bool fits = limb_count <= local_limbs;
  if (!fits) storage_.heap = new Limb[limb_count];
  size_ = static_cast<int>(limb_count) * (negative ? -1 : 1);
  return fits ? storage_.local.data() : storage_.heap;
}

void Dyadic::copy_heap() {
  const std::span<const Limb> borrowed = limbs();
  storage_.heap = new Limb[borrowed.size()];
  std::ranges::copy(borrowed, storage_.heap);
}

void Dyadic::free_heap() const noexcept { delete[] storage_.heap; }

// The mantissa is odd. So the three functions below know that dropping any of its bits makes a result
// inexact.

Dyadic Dyadic::ceiling() const {
  if (is_zero()) return {};
  const int unit = top_bit() - 32;
  return of_two_limbs(0, (leading_bits(*this) >> 32U) + (exponent_ < unit ? 1 : 0), false, unit);
}

Interval Dyadic::enclosure() const {
  if (is_zero()) return {0, 0};
  Interval size{DBL_MAX, HUGE_VAL};
  if (const int top = top_bit(); top <= DBL_MAX_EXP) {
    const int unit = std::max(top - 53, -1074);
    const int kept = top - unit;
    const auto whole = static_cast<double>(
        kept > 0 ? static_cast<std::int64_t>(leading_bits(*this) >> (limb_bits - kept)) : 0);
    size = {times_two_to(whole, unit), times_two_to(whole + (exponent_ < unit ? 1 : 0), unit)};
  }
  return sign() > 0 ? size : Interval{-size.hi, 0 - size.lo};
}

double Dyadic::nearest() const {
  if (is_zero()) return 0;
  // The leading 62 bits, the last of them set if any were dropped, round as the whole number does.
  const int unit = top_bit() - 62;
  const auto head = static_cast<std::int64_t>(leading_bits(*this) >> 2U) | (exponent_ < unit ? 1 : 0);
  return times_two_to(static_cast<double>(size_ < 0 ? -head : head), unit);
}

Dyadic Dyadic::signed_sum(const Dyadic& a, const Dyadic& b, bool subtract) {
  if (b.is_zero()) return a;
  if (a.is_zero()) {
    Dyadic x = b;
    if (subtract != (b.size_ < 0)) x.negate();
    return x;
  }
  // The term with the larger exponent is shifted up to meet the other.
  const bool shift_a = a.exponent_ > b.exponent_;
  const Dyadic& coarse = shift_a ? a : b;
  const Dyadic& fine = shift_a ? b : a;
  const bool negative = shift_a ? a.size_ < 0 : subtract;
  const bool opposed = (a.size_ < 0) != subtract;
  const int shift = coarse.exponent_ - fine.exponent_;

  if (a.count() == 1 && b.count() == 1 && shift < limb_bits) {
    const DoubleLimb x = DoubleLimb{coarse.storage_.local[0]} << static_cast<unsigned>(shift);
    const Limb y = fine.storage_.local[0];
    const bool flips = opposed && x < y;
    const DoubleLimb sum = !opposed ? x + y : flips ? y - x : x - y;
    return of_two_limbs(static_cast<Limb>(sum >> limb_bits), static_cast<Limb>(sum), negative != flips,
                        fine.exponent_);
  }

  const std::span<const Limb> low = fine.limbs();
  const std::size_t count =
      std::max(low.size(), coarse.count() + static_cast<std::size_t>(shift / limb_bits)) + 1;
  LimbBuffer buffer(count);
  Limb* const sum = buffer.data();
  // The last limb gets fewer than 64 bits of the shifted term, so it has room for the carry.
  shift_limbs(sum, count, coarse.limbs(), -shift);
  bool flips = false;
  if (opposed) {
    flips = propagate_borrow(sum + low.size(), count - low.size(),
                             subtract_limbs(sum, sum, low.data(), low.size())) != 0;
    if (flips) negate_limbs(sum, count);
  } else {
    propagate_carry(sum + low.size(), add_limbs(sum, sum, low.data(), low.size()));
  }
  return {{sum, count}, negative != flips, fine.exponent_};
}

// A product of odd numbers is odd, so it needs no shift.
Dyadic operator*(const Dyadic& a, const Dyadic& b) {
  if (a.is_zero() || b.is_zero()) return {};
  const bool negative = (a.size_ < 0) != (b.size_ < 0);
  const std::size_t count = a.count() + b.count();
  const bool a_is_shorter = a.count() < b.count();
  const std::span<const Limb> shorter = (a_is_shorter ? a : b).limbs();
  const std::span<const Limb> longer = (a_is_shorter ? b : a).limbs();
  constexpr std::size_t least_for_karatsuba = 64;
  if (shorter.size() >= least_for_karatsuba) return long_product(a, b);
  if (count > Dyadic::local_limbs) {
    LimbBuffer buffer(count);
    multiply_limbs(buffer.data(), shorter, longer);
    return {{buffer.data(), count}, negative, a.exponent_ + b.exponent_};
  }
  return [&] {
    Dyadic product;
    multiply_limbs(product.storage_.local.data(), shorter, longer);
    product.allocate(product.storage_.local[count - 1] == 0 ? count - 1 : count, negative);
    product.exponent_ = a.exponent_ + b.exponent_;
    return product;
  }();
}

bool operator==(const Dyadic& a, const Dyadic& b) {
  if (a.size_ != b.size_ || a.exponent_ != b.exponent_) return false;
  const Limb* other = b.limbs().data();
  return std::ranges::all_of(a.limbs(), [&other](Limb limb) { return limb == *other++; });
}

std::strong_ordering operator<=>(const Dyadic& a, const Dyadic& b) {
  if (a.sign() != b.sign() || a.is_zero()) return a.sign() <=> b.sign();
  if (a.top_bit() != b.top_bit()) return a.sign() * a.top_bit() <=> a.sign() * b.top_bit();
  const Limb x = leading_bits(a);
  const Limb y = leading_bits(b);
  if (x == y && a.count() + b.count() > 2) return (a - b).sign() <=> 0;
  return a.sign() > 0 ? x <=> y : y <=> x;
}

double log_size(const Dyadic& x) {
  return x.top_bit() + std::log2(std::abs(x.scaled(-x.top_bit()).nearest()));
}

Dyadic floor(const Dyadic& x) { return to_multiple(x, 0, -1); }

Dyadic to_multiple(const Dyadic& x, int unit, int direction) {
  if (x.low_bit() >= unit || x.is_zero()) return x;
  // At least one bit of these limbs stays free for the carry.
  const auto count = static_cast<std::size_t>(std::max(0, x.top_bit() - unit) / limb_bits) + 1;
  LimbBuffer buffer(count);
  shift_limbs(buffer.data(), count, x.limbs(), unit - x.low_bit());
  propagate_carry(buffer.data(), x.sign() == direction ? 1 : 0);
  return {{buffer.data(), count}, x.sign() < 0, unit};
}

}  // namespace osculate::detail
