#include "ccd/rigid3d/classify/contact_classifier.hpp"

#include "ccd/rigid3d/classify/seams.hpp"
#include "ccd/rigid3d/gap/near_pairs.hpp"

namespace osculate::detail::rigid3d {

ContactClassifier::ContactClassifier(BodyPair& bodies, Instant& instant) : now_(bodies, instant) {
  all_near_pairs(bodies, now_.motion_bounds(), 0, [&](PiecePair pair) {
    PairTouch touch;
    const State state = examine_pair(now_, pair, touch);
    state_ = std::max(state_, state);
    if (state == State::touching) touches_.push_back(std::move(touch));
    return state != State::penetrating;
  });
  if (state_ == State::penetrating) return;
  std::ranges::sort(touches_, {}, &PairTouch::pair);
  // On the rim of a seam the bodies only touch. What is inside one penetrates on both sides of the instant
  // too.
  if (is_inside_mesh(Side::at) ||
      (is_inside_seam(now_, interior_, touches_, Side::at) && state(Side::before) == State::penetrating &&
       state(Side::after) == State::penetrating))
    state_ = State::penetrating;
}

// A slop lets pieces sink into a mesh, and it is refused if they could get through its triangles.
bool ContactClassifier::is_inside_mesh(Side side) {
  return now_.bodies().allowed_depth().is_zero() &&
         (interior_.contains_any_part(side) || std::ranges::any_of(touches_, [&](const PairTouch& touch) {
            return interior_.is_entered_at(touch, side);
          }));
}

LeadingAxis ContactClassifier::passing_of(const PairTouch& touch) {
  if (!are_thin(now_.bodies().pieces(touch.pair)) || !now_.bodies().clearance(touch.pair).exact.is_zero())
    return {};
  LeadingAxis passing = passing_through(now_, touch);
  if (passing.axis == nullptr) passing = swinging_through(touch);
  if (passing.axis == nullptr) passing = sliding_past_fold(now_, touch, touches_);
  const bool is_passage = passing.axis != nullptr && !interior_.bounds_solid(touch, 0) &&
                          !interior_.bounds_solid(touch, 1) &&
                          !stays_on_one_side(now_, interior_, touch, touches_);
  return is_passage ? passing : LeadingAxis();
}

// It is wholly in front of the polygon before, flat on it at the instant, and wholly behind it afterwards.
LeadingAxis ContactClassifier::swinging_through(const PairTouch& touch) {
  const Pieces pieces = now_.bodies().pieces(touch.pair);
  for (const Axis& axis : touch.axes) {
    const Polytope& door = *pieces[1 - axis.owner];
    if (axis.kind != Axis::Kind::face_vertex || now_.gap_term(axis, Side::before).sign <= 0) continue;
    const TaylorTerm after = now_.gap_term(axis, Side::after);
    bool flips = after.sign < 0;
    for (Axis other = {axis.pair, axis.kind, axis.owner, axis.own, 0};
         flips && other.other < door.vertices.size(); ++other.other)
      flips = now_.gap_term(other, Side::before).sign >= 0 && now_.gap_term(other, Side::after).sign <= 0;
    if (flips && std::ssize(contact_corners(now_, touch, Side::at)) > door.dimension) return {after, &axis};
  }
  return {};
}

LeadingAxis ContactClassifier::gap_of(const PairTouch& touch, Side side) {
  if (side == Side::after) {
    const LeadingAxis passing = passing_of(touch);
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
  for (auto touch = touches_.begin(); touch != touches_.end() && least >= 0; ++touch)
    least = std::min(least, gap_of(*touch, side).term.sign);
  const bool is_inside =
      least < 0 || is_inside_mesh(side) || (least == 0 && is_inside_seam(now_, interior_, touches_, side));
  known = state_of(is_inside ? -1 : least);
  return *known;
}

}  // namespace osculate::detail::rigid3d
