#pragma once

// `generate_case` for a `Random` that may have a chooser. A property-testing library then makes the choices,
// and can shrink them. The seed still draws the family and the order, where the kind leaves them open.

#include "testing/generators/choices.hpp"

#include <osculate/generate_linear.hpp>

namespace osculate::detail {

[[nodiscard]] Case draw_case(Random random, const CaseKind& kind);
/// A case of that kind, whether or not the engine supports it. `rate_in_space` is as for `transformed_case`.
[[nodiscard]] Case draw_any_case(Random& random, const CaseKind& kind,
                                 std::optional<double> rate_in_space = {});
[[nodiscard]] linear::Case draw_case(Random random, const linear::CaseKind& kind);

}  // namespace osculate::detail
