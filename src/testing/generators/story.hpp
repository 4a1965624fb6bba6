#pragma once

// A story is an encounter in its plainest form: `a` is below, `b` is above, and the touch is at the local
// time h = 0. Each family's file says why its story is true. All coordinates are short binary fractions, so
// the doubles that build them do not round, but for the one that `Offset` moves.

#include "numeric/dyadic.hpp"
#include "testing/generators/dice.hpp"

#include <osculate/contact.hpp>
#include <osculate/motion.hpp>

#include <optional>
#include <vector>

namespace osculate::detail {

struct Actor {
  std::vector<Part> parts{};
  Motion motion{};
};

/// An event. Its time is exact, or else good to 100 bits.
struct Beat {
  Dyadic h;
  State before;
  State after;
  int order;
};

struct Story {
  Actor a{};
  Actor b{};
  double separation = 0;
  Interval reach{-1, 1};  ///< The times for which it is known to be true.
  /// The state at all times, if there are no beats.
  State throughout = State::apart;
  std::vector<Beat> beats{};
  bool ends_untold = false;  ///< There may be events after the last beat.
  Dyadic distance{};
};

/// The state at a gap with this sign.
inline State state_of(int sign) {
  return sign > 0 ? State::apart : sign < 0 ? State::penetrating : State::touching;
}

/// How far from exact a touch is to be.
class Offset {
 public:
  /// No distance means that it is drawn: 0 for half of the cases, unless `never_zero`.
  explicit Offset(std::optional<double> distance, bool never_zero = false)
      : distance_(distance), never_zero_(never_zero) {}

  /// Adds the distance to a coordinate, or with `way` -1 takes it off, and returns what it came to after
  /// rounding. A drawn one is below 2^`largest`.
  Dyadic move(double& coordinate, int way, Dice& dice, int largest = -6) const;
  /// Whether a story may ignore it and be exact.
  [[nodiscard]] bool allows_zero() const { return distance_.value_or(0) == 0 && !never_zero_; }

 private:
  std::optional<double> distance_;
  bool never_zero_;
};

[[nodiscard]] Story tangent_story(int order, const Offset& offset, Dice& dice);
[[nodiscard]] Story corner_story(const Offset& offset, Dice& dice);
[[nodiscard]] Story parallel_story(const Offset& offset, Dice& dice);
[[nodiscard]] Story resting_story(const Offset& offset, Dice& dice);
[[nodiscard]] Story together_story(const Offset& offset, Dice& dice);
[[nodiscard]] Story tunnel_story(Dice& dice);

// The shapes that stories share.

/// Anticlockwise from the lower left.
[[nodiscard]] Part box_part(Vec2 low, Vec2 high);

/// A shape that stands on `tip`. Its other vertices are from `size` to twice that higher, and at most half
/// as far to the side as they are high. It may be a segment, and unless `tall` a point.
[[nodiscard]] Part spike(Vec2 tip, double size, bool tall, Dice& dice);

/// Ground whose top is flat for `half_width` either side of `spot`, and solid for `depth` below it. It may
/// have a vertex or a seam at the spot. With a depth of 0 it is a segment.
[[nodiscard]] std::vector<Part> ground(Vec2 spot, double half_width, double depth, Dice& dice);

/// Radii and a separation, mostly none.
struct Padding {
  explicit Padding(Dice& dice);
  [[nodiscard]] double total() const { return a + b + separation; }
  void apply(Story& story) const;

  double a = 0;
  double b = 0;
  double separation = 0;
};

}  // namespace osculate::detail
