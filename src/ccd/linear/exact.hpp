#pragma once

#include "ccd/linear/pair.hpp"
#include "core/budget.hpp"

#include <optional>

namespace osculate::detail::straight {

/// The nearest doubles around the first time in [0, 1] at which the primitives are within the separation.
/// @pre The coordinates and the separation are finite.
[[nodiscard]] std::optional<Interval> first_touch(Kind kind, const Pair& pair, double separation,
                                                  BudgetMeter& budget);

/// Where a touch takes place: its coordinates in the polygon of `corner_of`, and its unit normal.
struct Approach {
  double u = 0;
  double v = 0;
  Vec3 normal;
};

/// Describes the touch whose time `first_touch` has enclosed in `t`.
[[nodiscard]] Approach approach_at(Kind kind, const Pair& pair, Interval t);

}  // namespace osculate::detail::straight
