#pragma once

// `generate_case` with the choices made by a property-testing library, which can then shrink them. The seed
// still draws the family and the order, where the kind leaves them open.

#include "testing/generators/dice.hpp"

#include <osculate/generate_linear.hpp>

namespace osculate::detail {

[[nodiscard]] Case chosen_case(Random random, const CaseKind& kind);
[[nodiscard]] linear::Case chosen_case(Random random, const linear::CaseKind& kind);

}  // namespace osculate::detail
