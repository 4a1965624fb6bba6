#pragma once

// A scenario is a query in its plainest form, together with its answer: `a` is below, `b` is above, and they
// touch at the local time h = 0. Each family's file says why its answers are right. All coordinates are short
// binary fractions, so the arithmetic that builds them does not round. The exception is the one coordinate
// that `Offset` moves.

#include "numeric/dyadic.hpp"
#include "testing/generators/choices.hpp"

#include <osculate/contact.hpp>
#include <osculate/motion.hpp>

#include <optional>
#include <vector>

namespace osculate::detail {

struct ScenarioBody {
  std::vector<Part> parts{};
  Motion motion{};
};

/// A touch, with the states on either side of it. Its time is exact, or else good to 100 bits.
struct ScenarioEvent {
  Dyadic h;
  State before;
  State after;
  int order;
};

struct Scenario {
  ScenarioBody a{};
  ScenarioBody b{};
  double separation = 0;
  Interval valid_times{-1, 1};  ///< The times for which the answer is known to be right.
  /// The state at all times, if there are no events.
  State throughout = State::apart;
  std::vector<ScenarioEvent> events{};
  bool has_unlisted_events = false;  ///< More events may follow the last that is listed.
  Dyadic distance{};                 ///< The gap where the touch would be exact.
};

/// The state at a gap with this sign.
inline State state_of(int sign) {
  return sign > 0 ? State::apart : sign < 0 ? State::penetrating : State::touching;
}

/// The distance by which a touch is moved away from being exact.
class Offset {
 public:
  /// Without a distance, one is drawn. It is then 0 for half of the cases, unless `never_zero` is set.
  explicit Offset(std::optional<double> distance, bool never_zero = false)
      : distance_(distance), never_zero_(never_zero) {}

  /// Adds the distance to a coordinate, or subtracts it if `way` is -1. Returns the exact distance that
  /// results after rounding. A drawn distance is below 2^`largest`.
  Dyadic move(double& coordinate, int way, ChoiceSequence& draw, int largest = -6) const;
  /// Whether a scenario may ignore the offset and touch exactly.
  [[nodiscard]] bool allows_zero() const { return distance_.value_or(0) == 0 && !never_zero_; }

 private:
  std::optional<double> distance_;
  bool never_zero_;
};

[[nodiscard]] Scenario tangent_scenario(int order, const Offset& offset, ChoiceSequence& draw);
[[nodiscard]] Scenario corner_scenario(const Offset& offset, ChoiceSequence& draw);
[[nodiscard]] Scenario parallel_scenario(const Offset& offset, ChoiceSequence& draw);
[[nodiscard]] Scenario resting_scenario(const Offset& offset, ChoiceSequence& draw);
[[nodiscard]] Scenario together_scenario(const Offset& offset, ChoiceSequence& draw);
[[nodiscard]] Scenario tunnel_scenario(ChoiceSequence& draw);

// The shapes that scenarios share.

/// A box whose vertices run anticlockwise from the lower left.
[[nodiscard]] Part box_part(Vec2 low, Vec2 high);

/// A shape that stands on `tip`. Its other vertices are from `size` to twice that higher, and at most half
/// as far to the side as they are high. It may be a segment, and unless `tall` a point.
[[nodiscard]] Part spike(Vec2 tip, double size, bool tall, ChoiceSequence& draw);

/// Ground whose top is flat for `half_width` on either side of `touch_point`, and solid for `depth` below it.
/// It may have a vertex or a seam at that point. With a depth of 0 it is a segment.
[[nodiscard]] std::vector<Part> ground(Vec2 touch_point, double half_width, double depth,
                                       ChoiceSequence& draw);

/// Radii for both bodies and a separation. In most cases all three are 0.
struct Padding {
  explicit Padding(ChoiceSequence& draw);
  [[nodiscard]] double total() const { return a + b + separation; }
  void apply(Scenario& scenario) const;

  double a = 0;
  double b = 0;
  double separation = 0;
};

}  // namespace osculate::detail
