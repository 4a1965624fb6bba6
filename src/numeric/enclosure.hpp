#pragma once

// Interval arithmetic with ends of either type: doubles, or dyadic numbers cut to the thread's `Precision`.
// An end may be infinite, but the number enclosed never is. So zero times anything is zero.

#include "core/budget.hpp"
#include "numeric/dyadic.hpp"
#include "numeric/rounding.hpp"

#include <type_traits>

namespace osculate::detail {

/// While it lives, this thread's dyadic ends keep that many bits, and their work is spent from the budget.
class Precision {
 public:
  Precision(int bits, BudgetMeter& budget);
  Precision(const Precision&) = delete;
  Precision(Precision&&) = delete;
  Precision& operator=(const Precision&) = delete;
  Precision& operator=(Precision&&) = delete;
  ~Precision();

  [[nodiscard]] static int bits();
  /// Spends what that many products cost.
  static void spend(std::size_t products);

 private:
  int bits_;
  std::size_t cost_;
  BudgetMeter& budget_;
  const Precision* outer_;
};

// Each operation rounds down for a `way` of -1, and up for 1. None is given infinities that cancel.

/// Never past zero: a sum that rounds to zero is exact, and the other operations know their signs.
inline double moved(double x, int way) {
  if (x * way == -infinity) return -way * DBL_MAX;
  const double y = way < 0 ? below(x) : above(x);
  return std::signbit(y) == std::signbit(x) ? y : 0;
}

inline double sum(double a, double b, int way) {
  return a == 0 || b == 0 || a == -b ? a + b : moved(a + b, way);
}
inline double product(double a, double b, int way) { return a == 0 || b == 0 ? 0 : moved(a * b, way); }
/// @pre b >= 0.
inline double ratio(double a, double b, int way) { return a == 0 ? 0 : moved(a / std::abs(b), way); }
inline double root(double x, int way) { return x == 0 ? 0 : moved(std::sqrt(x), way); }
inline double scaled(double x, int n, int way) { return x == 0 ? 0 : moved(std::ldexp(x, n), way); }
inline int sign_of(double x) { return x > 0 ? 1 : x < 0 ? -1 : 0; }
inline bool is_infinite(double x) { return std::isinf(x); }
inline double nearest(double x) { return x; }
/// As `Dyadic::top_bit`.
inline int top_bit(double x) { return std::ilogb(x) + 1; }

// These are exact where the result fits the precision.
[[nodiscard]] Dyadic sum(const Dyadic& a, const Dyadic& b, int way);
[[nodiscard]] Dyadic product(const Dyadic& a, const Dyadic& b, int way);
[[nodiscard]] Dyadic ratio(const Dyadic& a, const Dyadic& b, int way);
[[nodiscard]] Dyadic root(const Dyadic& x, int way);
[[nodiscard]] Dyadic scaled(const Dyadic& x, int n, int way);
inline int sign_of(const Dyadic& x) { return x.sign(); }
[[nodiscard]] bool is_infinite(const Dyadic& x);
inline double nearest(const Dyadic& x) { return x.nearest(); }
inline int top_bit(const Dyadic& x) { return x.top_bit(); }
/// A power of two past all finite ends.
[[nodiscard]] Dyadic dyadic_infinity();

template <class End>
inline constexpr bool is_double = std::is_same_v<End, double>;

template <class End>
struct Enclosure {
  End lo{};
  End hi{};

  Enclosure() = default;
  Enclosure(End low, End high) : lo(std::move(low)), hi(std::move(high)) {}
  Enclosure(double x) : lo(x), hi(x) {}  // NOLINT(google-explicit-constructor): exact

  static End endless() {
    if constexpr (is_double<End>) {
      return infinity;
    } else {
      return dyadic_infinity();
    }
  }
  static Enclosure whole() { return {-endless(), endless()}; }
  static int bits() { return is_double<End> ? 53 : Precision::bits(); }

  /// -1 or 1 if all of it has that sign, or else 0.
  [[nodiscard]] int sign() const { return sign_of(lo) > 0 ? 1 : sign_of(hi) < 0 ? -1 : 0; }
  [[nodiscard]] bool is_zero() const { return sign_of(lo) == 0 && sign_of(hi) == 0; }
  [[nodiscard]] bool is_bounded() const { return !is_infinite(lo) && !is_infinite(hi); }
  [[nodiscard]] End magnitude() const { return std::max<End>(-lo, hi); }
  /// At least the width. @pre It is bounded; so for `middle`, which is only about that.
  [[nodiscard]] End width() const { return sum(hi, -lo, 1); }
  [[nodiscard]] End middle() const {
    if constexpr (is_double<End>) {
      return lo / 2 + hi / 2;
    } else {
      return sum(lo, hi, 1).scaled(-1);
    }
  }
  [[nodiscard]] Interval in_doubles() const {
    if constexpr (is_double<End>) {
      return {lo, hi};
    } else {
      return {lo.enclosure().lo, hi.enclosure().hi};
    }
  }

  friend Enclosure operator-(const Enclosure& a) { return {-a.hi, -a.lo}; }
  friend Enclosure operator+(const Enclosure& a, const Enclosure& b) {
    return {sum(a.lo, b.lo, -1), sum(a.hi, b.hi, 1)};
  }
  friend Enclosure operator-(const Enclosure& a, const Enclosure& b) {
    return {sum(a.lo, -b.hi, -1), sum(a.hi, -b.lo, 1)};
  }

  friend Enclosure operator*(const Enclosure& a, const Enclosure& b) {
    if (sign_of(a.lo) >= 0) {
      return {product(sign_of(b.lo) >= 0 ? a.lo : a.hi, b.lo, -1),
              product(sign_of(b.hi) >= 0 ? a.hi : a.lo, b.hi, 1)};
    }
    if (sign_of(a.hi) <= 0) {
      return {product(sign_of(b.hi) >= 0 ? a.lo : a.hi, b.hi, -1),
              product(sign_of(b.lo) >= 0 ? a.hi : a.lo, b.lo, 1)};
    }
    return {std::min(product(a.lo, b.hi, -1), product(a.hi, b.lo, -1)),
            std::max(product(a.lo, b.lo, 1), product(a.hi, b.hi, 1))};
  }

  /// Of the divisors other than zero.
  friend Enclosure operator/(const Enclosure& a, const Enclosure& b) {
    if (sign_of(b.lo) < 0 && sign_of(b.hi) <= 0) return -a / -b;
    if (sign_of(b.lo) < 0 || b.is_zero()) return a.is_zero() ? a : whole();
    return {ratio(a.lo, sign_of(a.lo) >= 0 ? b.hi : b.lo, -1),
            ratio(a.hi, sign_of(a.hi) >= 0 ? b.lo : b.hi, 1)};
  }

  /// With what is negative taken as zero.
  [[nodiscard]] Enclosure not_negative() const { return {std::max<End>(lo, 0), std::max<End>(hi, 0)}; }
  [[nodiscard]] Enclosure absolute() const { return {std::max<End>({lo, -hi, 0}), magnitude()}; }
  [[nodiscard]] Enclosure squared() const { return absolute() * absolute(); }
  [[nodiscard]] Enclosure square_root() const {
    return {root(std::max<End>(lo, 0), -1), root(std::max<End>(hi, 0), 1)};
  }
  [[nodiscard]] Enclosure times_power_of_two(int n) const { return {scaled(lo, n, -1), scaled(hi, n, 1)}; }
};

/// Calls `work` with a zero of the type of end for that precision: a double for 53 bits.
template <class Work>
auto at_precision(int bits, BudgetMeter& budget, Work work) {
  if (bits == 53) return work(0.0);
  const Precision precision(bits, budget);
  return work(Dyadic());
}

}  // namespace osculate::detail
