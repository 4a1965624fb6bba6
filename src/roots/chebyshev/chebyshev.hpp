#pragma once

#include <osculate/chebyshev.hpp>

namespace osculate::detail {

/// The degree at which the spectral stage interpolates.
inline constexpr int spectral_degree = 8;

/// A function that is cheaper to evaluate at several times at once, as interpolation does.
class BatchedFunction : public SmoothFunction {
 public:
  /// Encloses the derivative of that order at each time. @pre There are as many values as times.
  virtual void derivatives(int order, std::span<const double> times, std::span<Interval> values) const = 0;
};

/// An interpolant, and how much of its error a shorter domain would remove.
struct Fit {
  Interpolant series;
  double truncation = 0;
};

/// Interpolates the derivative of `f` of that order. @pre `domain` and `degree` are valid.
[[nodiscard]] Fit fit(const BatchedFunction& f, int order, Interval domain, int degree);

/// Gives any function the batched interface, by evaluating it at one time after another.
class Unbatched final : public BatchedFunction {
 public:
  explicit Unbatched(const SmoothFunction& f) : f_(f) {}

  [[nodiscard]] Interval derivative(int order, double t) const override { return f_.derivative(order, t); }
  [[nodiscard]] double bound(int order, Interval span) const override { return f_.bound(order, span); }
  void derivatives(int order, std::span<const double> times, std::span<Interval> values) const override {
    for (std::size_t i = 0; i < times.size(); ++i) values[i] = f_.derivative(order, times[i]);
  }

 private:
  const SmoothFunction& f_;
};

/// @throws Error unless `domain` is finite and in order.
void check_domain(Interval domain);

}  // namespace osculate::detail
