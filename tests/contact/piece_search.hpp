#pragma once

#include "contact/encounter.hpp"
#include "contact/sweep.hpp"

#include <optional>

namespace osculate::test {

struct Searched {
  std::optional<double> penetration;  ///< When some pair of pieces first goes deeper than allowed.
  std::size_t work = 0;
};

/// The exact search alone, over the window [0, 1].
inline Searched search_pieces(const Body& a, const Body& b, double depth = 0,
                              First sought = First::penetration) {
  detail::BudgetMeter budget;
  detail::Scene scene(a, b, {}, 0, budget);
  scene.allow_depth(depth, false);
  detail::Instant start(0);
  detail::Sweep sweep(scene, start, {0, 1}, nullptr, sought);
  for (detail::Instant* now = &start; now != nullptr && now->bounds().lo < 1; now = sweep.next()) {
    if (detail::Encounter(scene, *now).state(detail::Side::after) == State::penetrating)
      return {now->bounds().lo, budget.spent()};
  }
  return {std::nullopt, budget.spent()};
}

}  // namespace osculate::test
