#pragma once

#include "testing/generators/dice.hpp"

#include <osculate/generate_linear.hpp>

namespace osculate::detail {

/// `at + τ rate`.
struct Drift {
  Vec3 at{};
  Vec3 rate{};
};

/// The polygon `base + u first + v second` of ccd/linear/pair.hpp, in a time τ of its own. The answer is the
/// same for the triangle and the parallelogram, and for any window from -3 to 3 that holds [-1, 1]; or that
/// holds 0, if the story is exact. Its numbers are multiples of 2⁻³⁶ below 16.
struct LinearStory {
  Drift base;
  Drift first;
  Drift second;
  std::optional<double> touch;  ///< When the origin is first in it.
  double separation = 0;
};

/// An `exact` story touches at τ = 0. Others may be moved a little, to either side.
/// @pre The family is not `window_end` or `extreme_scale`.
[[nodiscard]] LinearStory linear_story(Family family, bool exact, Dice& dice);
[[nodiscard]] LinearStory separated_story(Dice& dice);

}  // namespace osculate::detail
