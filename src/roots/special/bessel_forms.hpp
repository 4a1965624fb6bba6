#pragma once

// The asymptotic forms of the Bessel functions, in the sense of `SpecialFunction::asymptotic_form`.

#include <osculate/expression.hpp>

#include <optional>

namespace osculate::detail {

enum class BesselKind : std::uint8_t { j, y, i, k };

struct BesselOrder {
  Expression exact;
  double nearest;  ///< It is on the same side of every integer, and of -5/8.
};

[[nodiscard]] std::optional<Expression> bessel_far_out(BesselKind kind, const BesselOrder& given, Interval x);
[[nodiscard]] std::optional<Expression> bessel_near_zero(BesselKind kind, const BesselOrder& given,
                                                         Interval x);

}  // namespace osculate::detail
