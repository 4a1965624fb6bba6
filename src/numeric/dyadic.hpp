#pragma once

#include <osculate/interval.hpp>

#include <array>
#include <compare>
#include <cstddef>
#include <optional>

namespace osculate::detail {

/// An integer of any size times a power of two. Every double is one, and sums and products are exact.
///
/// The integer is Boost.Multiprecision's. It lives in opaque storage, so that one file compiles Boost.
class Dyadic {
 public:
  Dyadic() noexcept;
  /// @pre `x` is finite.
  Dyadic(double x);  // NOLINT(google-explicit-constructor): exact, so formulas may mix the two
  Dyadic(const Dyadic& other);
  Dyadic(Dyadic&& other) noexcept;
  Dyadic& operator=(const Dyadic& other);
  Dyadic& operator=(Dyadic&& other) noexcept;
  ~Dyadic();

  [[nodiscard]] int sign() const noexcept;
  [[nodiscard]] bool is_zero() const noexcept { return sign() == 0; }
  /// The n with 2^(n-1) <= |x| < 2^n. @pre Not zero.
  [[nodiscard]] int top_bit() const;
  /// The largest n for which x / 2^n is an integer. @pre Not zero.
  [[nodiscard]] int low_bit() const noexcept { return exponent_; }
  /// Times 2^n.
  [[nodiscard]] Dyadic scaled(int n) const;
  /// At least |x|, and short: at most 33 bits.
  [[nodiscard]] Dyadic ceiling() const;
  /// The nearest doubles below and above; the same one if x is a double.
  [[nodiscard]] Interval enclosure() const;
  /// The nearest double, or in the subnormal range one of the two nearest.
  [[nodiscard]] double nearest() const;

  friend Dyadic operator+(const Dyadic& a, const Dyadic& b);
  friend Dyadic operator-(const Dyadic& a, const Dyadic& b);
  friend Dyadic operator*(const Dyadic& a, const Dyadic& b);
  friend Dyadic operator-(Dyadic a);
  friend bool operator==(const Dyadic& a, const Dyadic& b);
  friend std::strong_ordering operator<=>(const Dyadic& a, const Dyadic& b);

 private:
  friend struct DyadicParts;
  alignas(16) std::array<std::byte, 64> mantissa_;  // Odd, or zero.
  int exponent_ = 0;
};

[[nodiscard]] Dyadic abs(Dyadic x);
[[nodiscard]] Dyadic power_of_two(int n);
/// About log₂|x|, at any scale. @pre Not zero.
[[nodiscard]] double log_size(const Dyadic& x);

/// a / b, cut towards zero, with a relative error below 2^-bits. Exact if the result has that few bits.
[[nodiscard]] Dyadic quotient(const Dyadic& a, const Dyadic& b, int bits);

/// √x, cut towards zero, with a relative error below 2^-bits. Exact if x is a square. @pre x >= 0.
[[nodiscard]] Dyadic square_root(const Dyadic& x, int bits);

/// The largest integer that is at most `x`.
[[nodiscard]] Dyadic floor(const Dyadic& x);

/// The nearest multiple of 2^unit below `x` for a `way` of -1, or above it for 1; `x` if it is one.
[[nodiscard]] Dyadic to_multiple(const Dyadic& x, int unit, int way);

/// A complex number, or a vector.
struct Complex {
  Dyadic re;
  Dyadic im;

  [[nodiscard]] bool is_zero() const { return re.is_zero() && im.is_zero(); }
};

inline Complex operator+(const Complex& a, const Complex& b) { return {a.re + b.re, a.im + b.im}; }
inline Complex operator-(const Complex& a, const Complex& b) { return {a.re - b.re, a.im - b.im}; }
inline Complex operator*(const Dyadic& k, const Complex& a) { return {k * a.re, k * a.im}; }
inline Complex operator*(const Complex& a, const Complex& b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}
inline Complex conjugate(const Complex& a) { return {a.re, -a.im}; }
inline Dyadic dot(const Complex& a, const Complex& b) { return a.re * b.re + a.im * b.im; }

/// cos x + i sin x, each part within 2^-bits, for an angle of any size. Exact for x = 0.
[[nodiscard]] Complex exp_i(const Dyadic& x, int bits);

/// A rational number. The denominator is positive.
struct Fraction {
  Dyadic numerator;
  Dyadic denominator = 1;
};

/// The fraction with the least denominator in [lo, hi], unless that denominator has more than `bits` bits.
[[nodiscard]] std::optional<Fraction> simplest_between(const Dyadic& lo, const Dyadic& hi, int bits);

}  // namespace osculate::detail
