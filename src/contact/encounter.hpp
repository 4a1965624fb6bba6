#pragma once

#include "contact/pair_touch.hpp"

#include <osculate/contact.hpp>

#include <vector>

namespace osculate::detail {

/// The whole bodies at one instant. Their gap is the least of their pieces' gaps.
class Encounter {
 public:
  Encounter(Scene& scene, Instant& instant);

  /// A point that passes through a segment is `penetrating` after, unless that would hide the end of an
  /// overlap.
  [[nodiscard]] State state(Side side);

  /// Everything about the touch but its time. @pre The bodies touch at the instant.
  void describe(Touch& touch);

  [[nodiscard]] std::optional<double> depth_bound() const { return now_.depth_bound(); }

 private:
  Snapshot now_;
  State state_ = State::apart;
  std::vector<PairTouch> touches_;
  std::optional<State> before_;
  std::optional<State> after_;
};

}  // namespace osculate::detail
