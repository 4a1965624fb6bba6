#pragma once

#include "numeric/dyadic.hpp"
#include "roots/chebyshev/chebyshev.hpp"

#include <array>
#include <vector>

namespace osculate::detail {

/// All numbers within `radius` of `middle`.
struct Ball {
  Dyadic middle;
  Dyadic radius;

  /// -1 or 1 if all of them have that sign, or else 0.
  [[nodiscard]] int strict_sign() const { return abs(middle) > radius ? middle.sign() : 0; }
};

/// Re[P(t) exp(i (phase + rate t))].
struct Wave {
  Dyadic phase;
  Dyadic rate;
  std::vector<Complex> polynomial;  ///< By rising power; at most five coefficients.
};

/// factor √radicand.
struct Surd {
  Dyadic factor;
  Dyadic radicand;
};

/// An exponential polynomial with exact coefficients: a sum of waves and one constant surd.
///
/// It is stored divided by 2^exponent(), which brings its largest coefficient near 1. Every member speaks of
/// that scaled function. The `SmoothFunction` members work in doubles and may be shared between threads.
/// The exact members keep the derivatives that they compute, and may not.
class ExpPoly final : public BatchedFunction {
 public:
  explicit ExpPoly(std::vector<Wave> waves, Surd surd = {});

  [[nodiscard]] Interval derivative(int order, double t) const override;
  void derivatives(int order, std::span<const double> times, std::span<Interval> values) const override;
  [[nodiscard]] double bound(int order, Interval span) const override;
  /// Contains that derivative on all of `span`.
  [[nodiscard]] Interval range(int order, Interval span) const;

  [[nodiscard]] int exponent() const { return exponent_; }
  /// No root has a higher multiplicity, unless the function is zero everywhere.
  [[nodiscard]] int highest_order() const { return highest_order_; }
  /// The precision at which a sign that is still unknown at an irrational time is given up.
  [[nodiscard]] int deepest_bits() const { return deepest_bits_; }
  [[nodiscard]] double fastest_rate() const;

  /// Whether that derivative is zero at all times. Exact.
  [[nodiscard]] bool is_zero(int order = 0) const;
  /// Whether that derivative is zero at `t`. Exact.
  [[nodiscard]] bool vanishes(int order, const Fraction& t) const;
  /// False if that derivative is proved to be zero at no rational time from `lo` to `hi`. It is cheap.
  [[nodiscard]] bool may_have_rational_root(int order, const Dyadic& lo, const Dyadic& hi) const;
  /// Whether `other` is a rational multiple of this function. Exact.
  [[nodiscard]] bool is_multiple_of(const ExpPoly& other) const;
  /// Contains that derivative at `t`, to about `bits` bits of its terms.
  [[nodiscard]] Ball precise(int order, const Dyadic& t, int bits) const;
  /// At least the absolute value of that derivative wherever |t| <= `reach`.
  [[nodiscard]] Dyadic precise_bound(int order, const Dyadic& reach) const;

 private:
  /// A wave in doubles, with its phase folded into the coefficients.
  struct Rounded {
    double rate = 0;
    bool still = true;  ///< The exact rate is zero, so the wave is a polynomial.
    int count = 0;
    std::array<double, 5> re{};
    std::array<double, 5> im{};
    std::array<double, 5> size{};  ///< Bounds each coefficient and all that was summed to make it.

    void differentiate(int times);
    /// The same for `size` and `count` alone.
    void differentiate_sizes(int times);
    [[nodiscard]] double size_at(double reach) const;
  };

  void normalise();
  void round_to_doubles();
  /// Evaluates at a fixed number of times, in loops that the compiler can vectorise.
  template <std::size_t count>
  [[nodiscard]] std::array<Interval, count> evaluate(int order, const std::array<double, count>& t) const;
  /// The result is valid until a higher order is asked for.
  [[nodiscard]] const std::vector<Wave>& waves(int order) const;

  mutable std::vector<std::vector<Wave>> derivatives_;
  Surd surd_;
  std::vector<Rounded> rounded_;
  int exponent_ = 0;
  int highest_order_ = 0;
  int deepest_bits_ = 0;
};

}  // namespace osculate::detail
