#pragma once

#include "roots/exact/instant.hpp"

#include <osculate/trace.hpp>

#include <memory>
#include <vector>

namespace osculate::detail {

/// Every root of `f` in `span`, once each and in order: the spectral stage, and the precise stage for what
/// that leaves undecided. A log gets the pieces and the brackets, in the units of `f`.
/// @pre `f` is not zero everywhere.
[[nodiscard]] std::vector<Instant> find_roots(const std::shared_ptr<const ExpPoly>& f, Interval span,
                                              BudgetMeter& budget, SearchTrace* log = nullptr);

}  // namespace osculate::detail
