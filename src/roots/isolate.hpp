#pragma once

#include "numeric/budget.hpp"

#include <osculate/roots.hpp>

namespace osculate::detail {

/// `isolate_roots`, with its work counted.
[[nodiscard]] std::vector<RootBracket> isolate(const SmoothFunction& f, Interval domain, Budget& budget);

}  // namespace osculate::detail
