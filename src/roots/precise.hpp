#pragma once

#include "roots/instant.hpp"

#include <memory>
#include <vector>

namespace osculate::detail {

/// Every root of `f` in `span`, once each and in order: the spectral stage, and the precise stage for what
/// that leaves undecided. @pre `f` is not zero everywhere.
[[nodiscard]] std::vector<Instant> find_roots(const std::shared_ptr<const ExpPoly>& f, Interval span,
                                              Budget& budget);

}  // namespace osculate::detail
