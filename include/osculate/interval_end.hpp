#pragma once

#include <osculate/expression.hpp>

#include <variant>

namespace osculate {

/// An end of an interval: a double, which may be infinite, or a constant formula such as
/// `2 * Expression::pi()`, which is not rounded.
struct IntervalEnd {
  IntervalEnd(double x = 0) : value(x) {}                       // NOLINT(google-explicit-constructor)
  IntervalEnd(const Expression& constant) : value(constant) {}  // NOLINT(google-explicit-constructor)

  std::variant<double, Expression> value;
};

}  // namespace osculate
