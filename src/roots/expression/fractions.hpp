#pragma once

#include "roots/expression/tape.hpp"

namespace osculate::detail {

/// The same function, with the same points of no value, and each sum of quotients over one denominator. Poles
/// that cancel then become a root of the numerator.
[[nodiscard]] Expression over_common_denominators(const Tape& tape);

}  // namespace osculate::detail
