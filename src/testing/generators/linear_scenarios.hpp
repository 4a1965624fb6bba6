#pragma once

#include "testing/generators/choices.hpp"

#include <osculate/generate_linear.hpp>

namespace osculate::detail {

/// A vector whose value at the time τ is `at + τ rate`.
struct MovingVector {
  Vec3 at{};
  Vec3 rate{};
};

/// A query on straight paths in its plainest form. Two primitives touch when the origin is in their
/// difference, the polygon `base + u first + v second` of ccd/linear/pair.hpp. That is a triangle for a
/// vertex and a face, and a parallelogram for two edges.
///
/// The scenario has a time τ of its own. Its answer is the same for both polygons, and for any window within
/// [-3, 3] that contains [-1, 1]. If the scenario is exact, the window need only contain 0. Its numbers are
/// multiples of 2⁻³⁶ below 16.
struct LinearScenario {
  MovingVector base;
  MovingVector first;
  MovingVector second;
  std::optional<double> touch;  ///< The first τ at which the origin is in the polygon.
  double separation = 0;
};

/// An `exact` scenario touches at τ = 0. Any other may be moved a little, to either side.
/// @pre The family is not `window_end` or `extreme_scale`.
[[nodiscard]] LinearScenario linear_scenario(Family family, bool exact, ChoiceSequence& draw);
[[nodiscard]] LinearScenario separated_scenario(ChoiceSequence& draw);

}  // namespace osculate::detail
