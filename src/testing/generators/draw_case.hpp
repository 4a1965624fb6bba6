#pragma once

// `generate_case` for a `Random` that may have a chooser. A property-testing library then makes the choices,
// and can shrink them. The seed still draws the family and the order, where the kind leaves them open.

#include "testing/generators/choices.hpp"

#include <osculate/generate_linear.hpp>
#include <osculate/generate_space.hpp>

namespace osculate::detail {

[[nodiscard]] Case draw_case(Random random, const CaseKind& kind);
[[nodiscard]] space::Case draw_case_in_space(Random random, const CaseKind& kind);
[[nodiscard]] linear::Case draw_case(Random random, const linear::CaseKind& kind);

/// What a case keeps while it shrinks.
struct DrawnKind {
  Family family = Family::tangent;
  Family base = Family::tangent;  ///< The family of its scenario, which differs if `family` is derived.
  int order = 0;                  ///< It is 0 unless `base` is a tangency.
  std::optional<double> distance;
};

/// @throws Error if `kind` sets an option that its family does not have.
[[nodiscard]] DrawnKind draw_kind(Random& random, const CaseKind& kind);

/// A case in the plane that is to be extruded. `rate_in_space` is as for `transformed_case`.
[[nodiscard]] Case draw_case_to_extrude(Random& random, const DrawnKind& kind, double rate_in_space);

}  // namespace osculate::detail
