#pragma once

#include "core/budget.hpp"
#include "roots/chebyshev/chebyshev.hpp"

#include <osculate/roots.hpp>
#include <osculate/trace.hpp>

namespace osculate::detail {

/// Where to split a span: off centre, because roots like round numbers and a root on a cut is in two pieces.
inline double cut_point(Interval x) { return x.lo * 0.5078125 + x.hi * 0.4921875; }

/// `isolate_roots`, with its work counted. A log gets the pieces, and one more than a trace keeps at most.
[[nodiscard]] std::vector<RootBracket> isolate(const BatchedFunction& f, Interval domain, BudgetMeter& budget,
                                               std::vector<PieceTrace>* log = nullptr);

}  // namespace osculate::detail
