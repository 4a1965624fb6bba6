#pragma once

// The interface through which you give your own function to `interpolate` and `isolate_roots`.

#include <osculate/interval.hpp>

namespace osculate {

/// A real function whose derivatives can be enclosed. Interpolation and root finding prove their results from
/// the guarantees of the two member functions below, and assume nothing else.
class SmoothFunction {
 public:
  virtual ~SmoothFunction() = default;

  /// An interval that contains the derivative of the given order at `t`. Order 0 is the value.
  [[nodiscard]] virtual Interval derivative(int order, double t) const = 0;

  /// An upper bound on the absolute value of that derivative over `span`. It may be infinite.
  [[nodiscard]] virtual double bound(int order, Interval span) const = 0;

 protected:
  SmoothFunction() = default;
  SmoothFunction(const SmoothFunction&) = default;
  SmoothFunction(SmoothFunction&&) = default;
  SmoothFunction& operator=(const SmoothFunction&) = default;
  SmoothFunction& operator=(SmoothFunction&&) = default;
};

}  // namespace osculate
