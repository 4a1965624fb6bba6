#pragma once

// Classifies a touch: the states before and after it, its order, and its contacts. See
// docs/classification.md.

#include "ccd/rigid2d/classify/pair_touch.hpp"

#include <osculate/contact.hpp>

#include <vector>

namespace osculate::detail {

/// Classifies the whole bodies at one instant. Their gap is the least of their pieces' gaps.
class ContactClassifier {
 public:
  ContactClassifier(BodyPair& bodies, Instant& instant);

  /// The state just before, at or just after the instant. A point that passes through a segment counts as
  /// `penetrating` afterwards, unless that would hide the end of an overlap.
  [[nodiscard]] State state(Side side);

  /// Fills in everything about the touch except its time.
  /// @pre The bodies touch at the instant.
  void describe(Touch& touch);

  [[nodiscard]] std::optional<double> depth_bound() const { return now_.depth_bound(); }

 private:
  /// The leading term of one pair's gap on one side of the instant. It is negative after the pieces have
  /// passed through each other.
  [[nodiscard]] TaylorTerm term_of(const PairTouch& touch, Side side);
  /// The order and the sign of the whole bodies' gap just after the instant.
  [[nodiscard]] TaylorTerm leading_term_after();

  Snapshot now_;
  State state_ = State::apart;
  std::vector<PairTouch> touches_;
  std::optional<State> before_;
  std::optional<State> after_;
};

}  // namespace osculate::detail
