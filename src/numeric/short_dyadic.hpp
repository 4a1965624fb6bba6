#pragma once

#include "numeric/simd/lanes.hpp"

#include <array>
#include <cstdint>
#include <cstring>

namespace osculate::detail {

/// An exact number like `Dyadic`, but of a fixed size, so that the filters can use it on a device and without
/// allocating.
///
/// A sum or a product that may need more than 1,024 bits is *lost*, as is all that is computed from it. A
/// lost number is like a NaN: it is neither zero, positive nor negative. So test for the sign that a proof
/// needs, and never for the absence of another.
class ShortDyadic {
 public:
  ShortDyadic() = default;
  /// @pre `x` is finite.
  OSCULATE_SHARED ShortDyadic(double x) : negative_(x < 0) {  // NOLINT(google-explicit-constructor): exact
    std::uint64_t bits = 0;
    std::memcpy(&bits, &x, sizeof bits);
    const auto biased = static_cast<int>(bits >> 52U & 0x7FFU);
    const Wide whole = (bits & 0xF'FFFF'FFFF'FFFFU) | (biased == 0 ? 0 : Wide{1} << 52U);
    // The lowest bit of `whole` is worth 2^(place - 1088), and 1088 bits are 34 digits.
    const int place = (biased == 0 ? 1 : biased) + 13;
    const Wide upper = whole >> (digit_bits - place % digit_bits);
    digits_[0] = static_cast<Digit>(whole << (place % digit_bits));
    digits_[1] = static_cast<Digit>(upper);
    digits_[2] = static_cast<Digit>(upper >> digit_bits);
    trim(place / digit_bits - 34, 3);
  }

  [[nodiscard]] OSCULATE_SHARED bool is_lost() const { return count_ < 0; }
  [[nodiscard]] OSCULATE_SHARED bool is_zero() const { return count_ == 0; }
  [[nodiscard]] OSCULATE_SHARED bool is_positive() const { return count_ > 0 && !negative_; }
  [[nodiscard]] OSCULATE_SHARED bool is_negative() const { return count_ > 0 && negative_; }
  [[nodiscard]] OSCULATE_SHARED bool is_at_least_zero() const { return is_zero() || is_positive(); }
  /// -1, 0 or 1. @pre The number is not lost.
  [[nodiscard]] OSCULATE_SHARED int sign() const { return is_zero() ? 0 : negative_ ? -1 : 1; }

  /// The least double that is at least the number's absolute value. @pre The number is not lost.
  [[nodiscard]] OSCULATE_SHARED double size_rounded_up() const {
    if (is_zero()) return 0;
    int top_bits = 0;
    for (Digit rest = digits_[count_ - 1]; rest != 0; rest >>= 1U) ++top_bits;
    const Wide leading = (digit_at(end() - 1) << digit_bits | digit_at(end() - 2))
                             << (digit_bits - top_bits) |
                         digit_at(end() - 3) >> top_bits;
    const bool has_more = count_ > 3 || (digit_at(end() - 3) & ((Wide{1} << top_bits) - 1)) != 0;
    const auto mantissa =
        static_cast<double>((leading >> 11U) + (has_more || (leading & 0x7FFU) != 0 ? 1 : 0));
    const int exponent = (end() - 1) * digit_bits + top_bits - 53;
    // A subnormal result is rounded once more, perhaps down.
    const double size = ldexp(mantissa, exponent);
    return ldexp(size, -exponent) < mantissa ? size + 0x1p-1074 : size;
  }

  OSCULATE_SHARED friend ShortDyadic operator-(ShortDyadic a) {
    a.negative_ = !a.negative_;
    return a;
  }
  OSCULATE_SHARED friend ShortDyadic operator+(const ShortDyadic& a, const ShortDyadic& b) {
    return signed_sum(a, b, b.negative_);
  }
  OSCULATE_SHARED friend ShortDyadic operator-(const ShortDyadic& a, const ShortDyadic& b) {
    return signed_sum(a, b, !b.negative_);
  }
  OSCULATE_SHARED friend ShortDyadic operator*(const ShortDyadic& a, const ShortDyadic& b) {
    return product(a, b);
  }

 private:
  using Digit = std::uint32_t;
  using Wide = std::uint64_t;
  static constexpr int digit_bits = 32;
  static constexpr int capacity = 32;

  [[nodiscard]] OSCULATE_SHARED int end() const { return first_ + count_; }
  /// The digit that is worth 2^(32 place).
  [[nodiscard]] OSCULATE_SHARED Wide digit_at(int place) const {
    return place >= first_ && place < end() ? digits_[place - first_] : 0;
  }

  /// Takes `count` digits, of which the lowest is at the place `first`, and drops the zeros at both ends.
  OSCULATE_SHARED void trim(int first, int count) {
    while (count > 0 && digits_[count - 1] == 0) --count;
    int zeros = 0;
    while (zeros < count && digits_[zeros] == 0) ++zeros;
    first_ = first + zeros;
    count_ = count - zeros;
    for (int i = 0; zeros > 0 && i < count_; ++i) digits_[i] = digits_[i + zeros];
  }

  /// a - |b| if `subtract`, and otherwise a + |b|.
  OSCULATE_SHARED_CALL static ShortDyadic signed_sum(const ShortDyadic& a, const ShortDyadic& b,
                                                     bool subtract) {
    ShortDyadic sum;
    if (a.is_lost() || b.is_zero()) return sum = a;
    if (b.is_lost() || a.is_zero()) {
      sum = b;
      sum.negative_ = subtract;
      return sum;
    }
    const int first = a.first_ < b.first_ ? a.first_ : b.first_;
    const int count = (a.end() > b.end() ? a.end() : b.end()) + 1 - first;
    sum.count_ = -1;
    if (count > capacity) return sum;
    // A difference adds the two's complement of b. If that gives no carry, b was the larger.
    const bool signs_differ = a.negative_ != subtract;
    Wide carry = signs_differ ? 1 : 0;
    for (int i = 0; i < count; ++i) {
      carry += a.digit_at(first + i) + (b.digit_at(first + i) ^ (signs_differ ? 0xFFFF'FFFFU : 0));
      sum.digits_[i] = static_cast<Digit>(carry);
      carry >>= digit_bits;
    }
    const bool b_is_larger = signs_differ && carry == 0;
    carry = 1;
    for (int i = 0; b_is_larger && i < count; ++i) {
      carry += static_cast<Digit>(~sum.digits_[i]);
      sum.digits_[i] = static_cast<Digit>(carry);
      carry >>= digit_bits;
    }
    sum.negative_ = a.negative_ != b_is_larger;
    sum.trim(first, count);
    return sum;
  }

  OSCULATE_SHARED_CALL static ShortDyadic product(const ShortDyadic& a, const ShortDyadic& b) {
    ShortDyadic result;
    if (a.is_zero() || b.is_zero()) return result;
    result.count_ = -1;
    if (a.is_lost() || b.is_lost() || a.count_ + b.count_ > capacity) return result;
    for (int i = 0; i < a.count_; ++i) {
      Wide carry = 0;
      for (int j = 0; j < b.count_; ++j) {
        carry += Wide{a.digits_[i]} * b.digits_[j] + result.digits_[i + j];
        result.digits_[i + j] = static_cast<Digit>(carry);
        carry >>= digit_bits;
      }
      result.digits_[i + b.count_] = static_cast<Digit>(carry);
    }
    result.negative_ = a.negative_ != b.negative_;
    result.trim(a.first_ + b.first_, a.count_ + b.count_);
    return result;
  }

  /// In base 2^32, the least significant first. Neither the first nor the last in use is zero.
  std::array<Digit, capacity> digits_{};
  int first_ = 0;  ///< The place of the first digit.
  int count_ = 0;  ///< Negative for a lost number.
  bool negative_ = false;
};

}  // namespace osculate::detail
