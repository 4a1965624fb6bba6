#pragma once

#include "roots/expression/tape.hpp"

namespace osculate::detail {

/// Rewrites each sum of quotients over one denominator, so that poles that cancel become a root of the
/// numerator. Each result is the same function, and has no value at the same points.
[[nodiscard]] Tape over_common_denominators(const Tape& tape);

}  // namespace osculate::detail
