#pragma once

#include "roots/chebyshev/isolate.hpp"
#include "roots/exact/instant.hpp"

#include <memory>
#include <vector>

namespace osculate::detail {

/// Every root of `f` in `span`, once each and in order. The spectral stage isolates what doubles can, and the
/// precise stage takes the rest. A log gets the steps of the spectral stage, in the units of `f`.
/// @pre `f` is not zero everywhere.
[[nodiscard]] std::vector<Instant> find_roots(const std::shared_ptr<const ExpPoly>& f, Interval span,
                                              BudgetMeter& budget, const IsolationLog* log = nullptr);

}  // namespace osculate::detail
