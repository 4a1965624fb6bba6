#pragma once

// First-order Taylor models (Berz and Makino): a function over a span of time, as a line plus a proved bound
// on everything else. Sums and products keep the line, so terms that cancel to first order do not widen the
// bound.

#include "ccd/rigid3d/shape/vectors.hpp"
#include "numeric/rounding.hpp"

namespace osculate::detail::rigid3d {

inline double taxicab(double x) { return std::abs(x); }

/// As s runs from -1 to 1 over the span, the function stays within `error` of `value + s * slope`. `Value` is
/// a number or a vector, and for a vector the error is a Euclidean length.
template <class Value>
struct TaylorModel {
  Value value{};
  Value slope{};
  double error = 0;

  /// At least the size of the line.
  [[nodiscard]] double size() const { return taxicab(value) + taxicab(slope); }

  friend TaylorModel operator-(const TaylorModel& a) { return {-a.value, -a.slope, a.error}; }
  friend TaylorModel operator-(const TaylorModel& a, const TaylorModel& b) { return a + -b; }
  friend TaylorModel operator+(const TaylorModel& a, const TaylorModel& b) {
    TaylorModel sum{a.value + b.value, a.slope + b.slope};
    sum.error = inflated(a.error + b.error + 2 * roundoff * sum.size());
    return sum;
  }
};

using ScalarModel = TaylorModel<double>;
using VectorModel = TaylorModel<Vec3>;

/// The model of any product that is bilinear, and no larger than the product of the factors' lengths. The
/// term in s² goes to the error. Each coefficient has at most four roundings in a row.
template <class A, class B, class Product>
auto product_of(const TaylorModel<A>& a, const TaylorModel<B>& b, Product times) {
  const double error = taxicab(a.slope) * taxicab(b.slope) + a.error * (b.size() + b.error) +
                       b.error * a.size() + 8 * roundoff * a.size() * b.size() + underflow_pad;
  return TaylorModel<decltype(times(a.value, b.value))>{
      times(a.value, b.value), times(a.value, b.slope) + times(a.slope, b.value), inflated(error)};
}

inline ScalarModel operator*(const ScalarModel& a, const ScalarModel& b) {
  return product_of(a, b, [](double x, double y) { return x * y; });
}
inline ScalarModel dot(const VectorModel& a, const VectorModel& b) {
  return product_of(a, b, [](Vec3 x, Vec3 y) { return dot(x, y); });
}
inline VectorModel cross(const VectorModel& a, const VectorModel& b) {
  return product_of(a, b, [](Vec3 x, Vec3 y) { return cross(x, y); });
}

/// Contains the function throughout the span. Overflow gives the whole line.
inline Interval range_of(const ScalarModel& f) {
  return around(f.value, inflated(std::abs(f.slope) + f.error));
}

}  // namespace osculate::detail::rigid3d
