#pragma once

#include "ccd/linear/pair.hpp"
#include "core/budget.hpp"

#include <optional>

namespace osculate::detail::straight {

/// The doubles next to the first time in [0, 1] at which the primitives are within the separation.
/// @pre The numbers are valid.
[[nodiscard]] std::optional<Interval> first_touch(Kind kind, const Pair& pair, double separation,
                                                  BudgetMeter& budget);

/// Where on the polygon, and along which normal, a touch in `t` takes place.
struct Approach {
  double u = 0;
  double v = 0;
  Vec3 normal;
};

[[nodiscard]] Approach approach_at(Kind kind, const Pair& pair, Interval t);

}  // namespace osculate::detail::straight
