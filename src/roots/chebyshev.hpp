#pragma once

#include <osculate/chebyshev.hpp>

namespace osculate::detail {

/// An interpolant, and how much of its error a shorter domain would remove.
struct Fit {
  Interpolant series;
  double truncation = 0;
};

/// Interpolates the derivative of `f` of that order. @pre `domain` and `degree` are valid.
[[nodiscard]] Fit fit(const SmoothFunction& f, int order, Interval domain, int degree);

/// @throws Error unless `domain` is finite and in order.
void check_domain(Interval domain);

}  // namespace osculate::detail
