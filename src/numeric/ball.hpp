#pragma once

#include "numeric/dyadic.hpp"

namespace osculate::detail {

/// An enclosure in midpoint-radius form: all numbers within `radius` of `middle`.
struct Ball {
  Dyadic middle;
  Dyadic radius;

  /// -1 or 1 if every number in the ball has that sign, or else 0.
  [[nodiscard]] int strict_sign() const { return abs(middle) > radius ? middle.sign() : 0; }
};

}  // namespace osculate::detail
