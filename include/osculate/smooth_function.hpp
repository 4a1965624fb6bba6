#pragma once

#include <osculate/interval.hpp>

namespace osculate {

/// A real function whose derivatives can be enclosed. Interpolation and root finding prove their results
/// from these two promises and assume nothing else.
class SmoothFunction {
 public:
  virtual ~SmoothFunction() = default;

  /// Contains the derivative of that order at `t`. Order 0 is the value.
  [[nodiscard]] virtual Interval derivative(int order, double t) const = 0;

  /// At least the largest absolute value of that derivative on `span`. May be infinite.
  [[nodiscard]] virtual double bound(int order, Interval span) const = 0;

 protected:
  SmoothFunction() = default;
  SmoothFunction(const SmoothFunction&) = default;
  SmoothFunction(SmoothFunction&&) = default;
  SmoothFunction& operator=(const SmoothFunction&) = default;
  SmoothFunction& operator=(SmoothFunction&&) = default;
};

}  // namespace osculate
