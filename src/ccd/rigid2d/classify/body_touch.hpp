#pragma once

// The state of two whole bodies at an instant, from the states of their pairs of convex pieces.

#include "ccd/rigid2d/classify/pair_touch.hpp"

#include <optional>
#include <vector>

namespace osculate::detail {

/// The state of the whole bodies at an instant, and the pairs of pieces that cause it.
struct BodyTouch {
  State state = State::apart;
  /// The pairs that touch. The list is complete unless `penetrating_pair` is set.
  std::vector<PairTouch> touches;
  /// A pair that penetrates. The bodies can also penetrate without one, along a seam.
  std::optional<PiecePair> penetrating_pair;
};

[[nodiscard]] BodyTouch examine_bodies(Snapshot& now);

/// Whether the bodies penetrate at the instant, or for a while after it. A point that passes through a
/// segment does neither.
[[nodiscard]] bool overlaps_from(Snapshot& now);

/// The bodies and their state at the local time `u`, with a translation added to the motion of body 1.
class Placement {
 public:
  /// A translation that was computed to `bits` bits is wrong by up to `error`. Gaps whose sign that leaves in
  /// doubt count as zero. With no error, every sign is exact.
  Placement(const BodyPair& bodies, const Dyadic& u, const Shift& shift, const Dyadic& error, int bits);
  /// For a translation in the frame of body 0.
  Placement(const BodyPair& bodies, const Dyadic& u, const Complex& move, const Dyadic& error = {},
            int bits = 0)
      : Placement(bodies, u, Shift::fixed_in(0, move), error, bits) {}
  Placement(const Placement&) = delete;
  Placement(Placement&&) = delete;
  Placement& operator=(const Placement&) = delete;
  Placement& operator=(Placement&&) = delete;
  ~Placement() = default;

  [[nodiscard]] Snapshot& now() { return now_; }
  [[nodiscard]] const BodyTouch& touch() const { return touch_; }

 private:
  BodyPair bodies_;
  Instant instant_;
  Snapshot now_;
  BodyTouch touch_;
};

}  // namespace osculate::detail
