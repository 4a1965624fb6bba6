#pragma once

#include "testing/generators/draw_case.hpp"

namespace osculate::detail {

/// A tangency, or a neighbour of one, of two bodies that spin about skew axes. It has no recipe. It is empty
/// if the choices lead to no case whose numbers are all doubles. @pre `kind.base` is a tangency.
[[nodiscard]] std::optional<space::Case> skew_case(const DrawnKind& kind, ChoiceSequence& draw);

}  // namespace osculate::detail
