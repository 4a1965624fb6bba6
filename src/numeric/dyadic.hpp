#pragma once

#include <osculate/interval.hpp>

#include <array>
#include <bit>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

namespace osculate::detail {

/// A dyadic number: an integer of any size times a power of two. Every double is one, and sums and products
/// are exact.
///
/// The integer, or mantissa, is odd or zero, so each number has one form. Up to 448 bits of it are stored in
/// the object, which holds the products of doubles that gaps are made of without an allocation.
class Dyadic {
 public:
  Dyadic() noexcept = default;
  /// @pre `x` is finite.
  Dyadic(double x) noexcept {  // NOLINT(google-explicit-constructor): exact, so formulas may mix the two
    if (x == 0) return;
    const auto bits = std::bit_cast<std::uint64_t>(x);
    const auto biased = static_cast<int>(bits >> 52U & 0x7FFU);
    const std::uint64_t whole = (bits & 0xF'FFFF'FFFF'FFFFU) | (biased == 0 ? 0 : std::uint64_t{1} << 52U);
    const int zeros = std::countr_zero(whole);
    storage_.local[0] = whole >> zeros;
    size_ = x < 0 ? -1 : 1;
    exponent_ = (biased == 0 ? 1 : biased) - 1075 + zeros;
  }
  /// ± `magnitude` × 2^exponent, for an integer given by its digits in base 2^64, the least significant
  /// first.
  Dyadic(std::span<const std::uint64_t> magnitude, bool negative, int exponent);

  Dyadic(const Dyadic& other) : storage_(other.storage_), size_(other.size_), exponent_(other.exponent_) {
    if (is_on_heap()) copy_heap();
  }
  Dyadic(Dyadic&& other) noexcept
      : storage_(other.storage_),
        size_(std::exchange(other.size_, 0)),
        exponent_(std::exchange(other.exponent_, 0)) {}
  Dyadic& operator=(const Dyadic& other) {
    if (this != &other) *this = Dyadic(other);
    return *this;
  }
  Dyadic& operator=(Dyadic&& other) noexcept {
    if (this == &other) return *this;
    if (is_on_heap()) free_heap();
    storage_ = other.storage_;
    size_ = std::exchange(other.size_, 0);
    exponent_ = std::exchange(other.exponent_, 0);
    return *this;
  }
  ~Dyadic() {
    if (is_on_heap()) free_heap();
  }

  [[nodiscard]] int sign() const noexcept { return size_ > 0 ? 1 : size_ < 0 ? -1 : 0; }
  [[nodiscard]] bool is_zero() const noexcept { return size_ == 0; }
  /// The digits of |x| / 2^low_bit() in base 2^64, the least significant first. Zero has none.
  [[nodiscard]] std::span<const std::uint64_t> limbs() const noexcept {
    return {is_on_heap() ? storage_.heap : storage_.local.data(), count()};
  }
  /// The n with 2^(n-1) <= |x| < 2^n; 0 for zero.
  [[nodiscard]] int top_bit() const noexcept {
    return is_zero() ? 0 : static_cast<int>(count()) * 64 - std::countl_zero(limbs().back()) + exponent_;
  }
  /// The largest n for which x / 2^n is an integer; 0 for zero.
  [[nodiscard]] int low_bit() const noexcept { return exponent_; }
  /// Multiplies the number by 2^n, in place.
  void scale(int n) noexcept { exponent_ += is_zero() ? 0 : n; }
  void negate() noexcept { size_ = -size_; }
  /// The number times 2^n.
  [[nodiscard]] Dyadic scaled(int n) const {
    Dyadic x = *this;
    x.scale(n);
    return x;
  }
  /// An upper bound on |x| with at most 33 bits, which keeps error bounds cheap. It need not be an integer.
  [[nodiscard]] Dyadic ceiling() const;
  /// The nearest doubles below and above; the same one if x is a double.
  [[nodiscard]] Interval enclosure() const;
  /// The nearest double, or in the subnormal range one of the two nearest.
  [[nodiscard]] double nearest() const;

  friend Dyadic operator+(const Dyadic& a, const Dyadic& b) { return signed_sum(a, b, b.size_ < 0); }
  friend Dyadic operator-(const Dyadic& a, const Dyadic& b) { return signed_sum(a, b, b.size_ > 0); }
  friend Dyadic operator*(const Dyadic& a, const Dyadic& b);
  friend Dyadic operator-(Dyadic a) {
    a.negate();
    return a;
  }
  friend bool operator==(const Dyadic& a, const Dyadic& b);
  friend std::strong_ordering operator<=>(const Dyadic& a, const Dyadic& b);

 private:
  static constexpr int local_limbs = 7;
  union Storage {
    std::array<std::uint64_t, local_limbs> local;
    std::uint64_t* heap;  ///< Owned, and in use exactly when the limbs do not fit `local`.
  };

  /// a - |b| if `subtract`, and otherwise a + |b|.
  [[nodiscard]] static Dyadic signed_sum(const Dyadic& a, const Dyadic& b, bool subtract);
  /// ± (high 2^64 + low) × 2^exponent.
  [[nodiscard]] static Dyadic of_two_limbs(std::uint64_t high, std::uint64_t low, bool negative,
                                           int exponent);
  [[nodiscard]] std::size_t count() const noexcept {
    return static_cast<std::size_t>(size_ < 0 ? -size_ : size_);
  }
  [[nodiscard]] bool is_on_heap() const noexcept { return size_ > local_limbs || size_ < -local_limbs; }
  /// Makes room for that many limbs, and returns where to write them. @pre The number is zero.
  std::uint64_t* allocate(std::size_t limb_count, bool negative);
  /// Replaces a borrowed pointer by a copy of what it points to.
  void copy_heap();
  void free_heap() const noexcept;

  Storage storage_{};
  int size_ = 0;  ///< The number of limbs, negated for a negative number. The last limb is not zero.
  int exponent_ = 0;
};

[[nodiscard]] inline Dyadic abs(Dyadic x) {
  if (x.sign() < 0) x.negate();
  return x;
}
[[nodiscard]] inline Dyadic power_of_two(int n) {
  Dyadic x = 1;
  x.scale(n);
  return x;
}
/// About log₂|x|, at any scale. @pre `x` is not zero.
[[nodiscard]] double log_size(const Dyadic& x);

/// The product by Karatsuba's method, which `*` uses for numbers of thousands of bits.
[[nodiscard]] Dyadic long_product(const Dyadic& a, const Dyadic& b);

/// a / b, truncated towards zero, with a relative error below 2^-bits. Exact if the result has that few bits.
[[nodiscard]] Dyadic quotient(const Dyadic& a, const Dyadic& b, int bits);

/// √x, truncated towards zero, with a relative error below 2^-bits. Exact if x is a square. @pre x >= 0.
[[nodiscard]] Dyadic square_root(const Dyadic& x, int bits);

/// The largest integer that is at most `x`.
[[nodiscard]] Dyadic floor(const Dyadic& x);

/// The nearest multiple of 2^unit below `x` for a `direction` of -1, or above it for 1; `x` if it is one.
[[nodiscard]] Dyadic to_multiple(const Dyadic& x, int unit, int direction);

/// An exact complex number. It also serves as a vector in the plane.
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
