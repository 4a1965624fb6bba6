#pragma once

#include "core/budget.hpp"
#include "roots/chebyshev/chebyshev.hpp"

#include <osculate/roots.hpp>

namespace osculate::detail {

/// Where to split a span. The cut is off centre, because roots often lie on round numbers, and a root on a
/// cut belongs to two pieces.
inline double cut_point(Interval x) { return x.lo * 0.5078125 + x.hi * 0.4921875; }

/// Where `isolate` records its steps.
struct IsolationLog {
  std::vector<PieceTrace>& pieces;  ///< Filled as the search goes, so it is valid after an exception too.
  std::vector<RootBracket>& brackets;
  std::size_t most_pieces;  ///< Later pieces are not recorded.
};

/// `isolate_roots`, with its work charged to a budget.
[[nodiscard]] std::vector<RootBracket> isolate(const BatchedFunction& f, Interval domain, BudgetMeter& budget,
                                               const IsolationLog* log = nullptr);

}  // namespace osculate::detail
