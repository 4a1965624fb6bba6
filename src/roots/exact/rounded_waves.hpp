#pragma once

#include "roots/exact/waves.hpp"

#include <array>

namespace osculate::detail {

/// A sum of waves rounded to doubles. It encloses the derivatives of the exact sum, at the speed of doubles.
class RoundedWaves {
 public:
  RoundedWaves() = default;
  /// @pre The sum is in normal form.
  explicit RoundedWaves(std::span<const Wave> waves);

  /// Encloses the derivative of that order at `t`.
  [[nodiscard]] Interval derivative(int order, double t) const;
  /// Encloses the derivative of that order at each time. @pre There are as many values as times.
  void derivatives(int order, std::span<const double> times, std::span<Interval> values) const;
  /// An upper bound on the absolute value of that derivative wherever |t| <= `reach`. It may be infinite.
  [[nodiscard]] double bound(int order, double reach) const;

  [[nodiscard]] double fastest_rate() const;
  /// The order of a linear differential equation with constant coefficients that the exact sum solves.
  [[nodiscard]] int equation_order() const;

 private:
  /// A coefficient of a polynomial, with its wave's phase and square root multiplied in.
  struct Coefficient {
    double re;
    double im;
    double size;  ///< Bounds the coefficient, and everything that was summed to make it.
  };

  /// The waves of one angle, added up. Their polynomial is a run of `coefficients_`.
  struct Frequency {
    double rate = 0;
    bool is_still = true;  ///< The exact rate is zero, and not just the rounded one.
    int first = 0;
    int count = 0;
  };

  void add(const Wave& wave);
  /// Writes the polynomial of that derivative to `out`, and returns how many coefficients it has.
  int differentiate(const Frequency& frequency, int order, Coefficient* out) const;
  /// As `differentiate`, but it writes only the sizes.
  int differentiate_sizes(const Frequency& frequency, int order, Coefficient* out) const;
  /// Evaluates at a fixed number of times, in loops that the compiler can vectorise.
  template <std::size_t count>
  [[nodiscard]] std::array<Interval, count> evaluate(int order, const std::array<double, count>& t) const;

  std::vector<Frequency> frequencies_;
  std::vector<Coefficient> coefficients_;
  int longest_ = 0;  ///< The most coefficients that one polynomial has.
  /// The rounding error that depends on neither the order nor the time, in units of u times a wave's size.
  int base_error_ = 0;
};

}  // namespace osculate::detail
