#pragma once

// The asymptotic forms of the Bessel functions, in the sense of `SpecialFunction::asymptotic_form`.

#include <osculate/expression.hpp>

#include <optional>

namespace osculate::detail {

enum class BesselKind : std::uint8_t { j, y, i, k };

[[nodiscard]] std::optional<Expression> bessel_far_out(BesselKind kind, double order, Interval x);
[[nodiscard]] std::optional<Expression> bessel_near_zero(BesselKind kind, double order, Interval x);

}  // namespace osculate::detail
