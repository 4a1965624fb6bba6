#include "ccd/rigid3d/classify/contact_classifier.hpp"

#include "ccd/rigid3d/classify/manifold.hpp"
#include "ccd/rigid3d/classify/seams.hpp"

namespace osculate::detail::rigid3d {

ContactClassifier::ContactClassifier(BodyPair& bodies, Instant& instant) : now_(bodies, instant) {
  for (const PiecePair pair : bodies.near_pairs()) {
    PairTouch touch;
    const State state = examine_pair(now_, pair, touch);
    state_ = std::max(state_, state);
    if (state == State::penetrating) return;
    if (state == State::touching) touches_.push_back(std::move(touch));
  }
  // On the rim of a seam the bodies only touch. What is inside one penetrates on both sides of the instant
  // too.
  if (is_inside_seam(now_, touches_, Side::at) && state(Side::before) == State::penetrating &&
      state(Side::after) == State::penetrating)
    state_ = State::penetrating;
}

LeadingAxis ContactClassifier::gap_of(const PairTouch& touch, Side side) {
  if (side == Side::after) {
    const LeadingAxis passing = passing_through(now_, touch);
    if (passing.axis != nullptr && state(Side::before) != State::penetrating) return passing;
  }
  return leading_axis_of(now_, touch, side);
}

State ContactClassifier::state(Side side) {
  // Being apart and penetrating are open conditions, so they hold on both sides too.
  if (side == Side::at || state_ != State::touching) return state_;
  std::optional<State>& known = side == Side::before ? before_ : after_;
  if (known) return *known;
  int least = 1;
  for (const PairTouch& touch : touches_) least = std::min(least, gap_of(touch, side).term.sign);
  known = state_of(least == 0 && is_inside_seam(now_, touches_, side) ? -1 : least);
  return *known;
}

// Solids report the direction in which they are least deep afterwards. Thin pieces report the side from which
// they came.
Vec3 ContactClassifier::normal_of(const PairTouch& touch) {
  const Pieces pieces = now_.bodies().pieces(touch.pair);
  if (const Axis* arrival = passing_through(now_, touch).axis) return now_.normal(*arrival, Side::at);
  LeadingAxis leading = leading_axis_of(now_, touch, Side::before);
  const bool by_arrival = are_thin(pieces) && leading.term.sign > 0;
  if (!by_arrival) leading = leading_axis_of(now_, touch, Side::after);
  if (leading.axis == nullptr) return across_line(pieces, now_.motion_bounds());
  return now_.normal(*leading.axis, by_arrival ? Side::before : Side::after);
}

int ContactClassifier::order_into_seam() {
  int lowest = INT_MAX;
  for (const PairTouch& touch : touches_) {
    for (const Axis& axis : touch.axes) {
      if (const TaylorTerm term = now_.gap_term(axis, Side::after); term.sign < 0)
        lowest = std::min(lowest, term.order);
    }
  }
  return lowest == INT_MAX ? 1 : lowest;
}

void ContactClassifier::describe(space::Touch& touch) {
  touch.before = state(Side::before);
  touch.after = state(Side::after);
  touch.transition = transition_of(touch.before, touch.after);

  std::vector<space::Contact> contacts;
  std::optional<TaylorTerm> lowest;
  for (const PairTouch& pair : touches_) {
    const Manifold manifold = manifold_of(now_, pair, normal_of(pair));
    contacts.insert(contacts.end(), manifold.contacts.begin(), manifold.contacts.end());
    const TaylorTerm term = gap_of(pair, Side::after).term;
    if (lowest && !is_lower(term, *lowest, Side::after)) continue;
    lowest = term;
    touch.features = manifold.features;
    touch.normal = manifold.contacts.front().normal;
    touch.point = manifold.contacts.front().point;
    const double share = 1.0 / static_cast<double>(manifold.contacts.size());
    for (const space::Contact& contact : manifold.contacts)
      touch.point = touch.point + share * (contact.point - manifold.contacts.front().point);
  }
  touch.contacts.assign(contacts);
  const TaylorTerm leading = lowest.value_or(TaylorTerm());
  const bool enters_seam = touch.after == State::penetrating && leading.sign == 0;
  touch.order = enters_seam ? order_into_seam() : leading.order;
  touch.sign = enters_seam ? -1 : leading.sign;
  touch.depth_bound = depth_bound();
}

}  // namespace osculate::detail::rigid3d
