#include "ccd/rigid2d/classify/contact_classifier.hpp"

#include "ccd/rigid2d/classify/body_touch.hpp"
#include "ccd/rigid2d/classify/report.hpp"
#include "ccd/rigid2d/classify/seams.hpp"

namespace osculate::detail {

ContactClassifier::ContactClassifier(BodyPair& bodies, Instant& instant) : now_(bodies, instant) {
  BodyTouch whole = examine_bodies(now_);
  state_ = whole.state;
  touches_ = std::move(whole.touches);
}

TaylorTerm ContactClassifier::term_of(const PairTouch& touch, Side side) {
  if (side == Side::after) {
    const LeadingAxis passing = passing_through(now_, touch);
    if (passing.axis != nullptr && state(Side::before) != State::penetrating) return passing.term;
  }
  return leading_axis_of(now_, touch, side).term;
}

State ContactClassifier::state(Side side) {
  // Being apart and penetrating are open conditions, so they also hold just before and just after.
  if (side == Side::at || state_ != State::touching) return state_;
  std::optional<State>& known = side == Side::before ? before_ : after_;
  if (known) return *known;
  int least = 1;
  for (const PairTouch& touch : touches_) least = std::min(least, sign_on(term_of(touch, side), side));
  known = least > 0                                           ? State::apart
          : least < 0 || is_inside_seam(now_, touches_, side) ? State::penetrating
                                                              : State::touching;
  return *known;
}

// The least of the pieces' gaps has the right order, unless a point or a segment goes into a seam. The order
// is then the lowest k for which it is inside the seam when the gaps are truncated after their terms of order
// k. docs/classification.md has the reasons.
TaylorTerm ContactClassifier::leading_term_after() {
  constexpr int highest_order = 18;
  TaylorTerm least = term_of(touches_.front(), Side::after);
  for (const PairTouch& touch : touches_) {
    if (const TaylorTerm term = term_of(touch, Side::after); is_lower(term, least, Side::after)) least = term;
  }
  if (state(Side::after) != State::penetrating) return least;
  const int highest = least.sign < 0 ? least.order : highest_order;
  const bool has_thin_piece = now_.bodies().shape(0).has_thin_piece || now_.bodies().shape(1).has_thin_piece;
  for (int order = 1; has_thin_piece && order < highest; ++order) {
    Snapshot truncated = now_.truncated(order);
    if (is_inside_seam(truncated, touches_, Side::after)) return {order, -1, 0, {}};
  }
  return {highest, -1, 0, {}};
}

void ContactClassifier::describe(Touch& touch) {
  touch.before = state(Side::before);
  touch.after = state(Side::after);
  touch.transition = transition_of(touch.before, touch.after);
  report_contacts(now_, touches_, touch);
  const TaylorTerm leading = leading_term_after();
  touch.order = leading.order;
  touch.sign = leading.sign;
  touch.depth_bound = depth_bound();
}

}  // namespace osculate::detail
