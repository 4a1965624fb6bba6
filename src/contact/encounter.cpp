#include "contact/encounter.hpp"

#include "contact/body_touch.hpp"
#include "contact/report.hpp"
#include "contact/seams.hpp"

namespace osculate::detail {
namespace {

Transition transition_of(State before, State after) {
  if (after == State::touching) return Transition::resting;
  if (before == after)
    return after == State::apart ? Transition::glancing_outside : Transition::glancing_inside;
  return after == State::apart ? Transition::exiting : Transition::entering;
}

}  // namespace

Encounter::Encounter(Scene& scene, Instant& instant) : now_(scene, instant) {
  BodyTouch bodies = examine_bodies(now_);
  state_ = bodies.state;
  touches_ = std::move(bodies.touches);
}

State Encounter::state(Side side) {
  // Being apart and penetrating are open conditions: they hold on both sides too.
  if (side == Side::at || state_ != State::touching) return state_;
  std::optional<State>& known = side == Side::before ? before_ : after_;
  if (known) return *known;
  int least = 1;
  for (const PairTouch& touch : touches_) {
    const bool through =
        side == Side::after && passes_through(now_, touch) && state(Side::before) != State::penetrating;
    least = std::min(least, through ? -1 : sign_on(lead_of(now_, touch, side).germ, side));
  }
  known = least > 0                                           ? State::apart
          : least < 0 || is_inside_seam(now_, touches_, side) ? State::penetrating
                                                              : State::touching;
  return *known;
}

void Encounter::describe(Touch& touch) {
  touch.before = state(Side::before);
  touch.after = state(Side::after);
  touch.transition = transition_of(touch.before, touch.after);
  report_contacts(now_, touches_, touch);
  touch.depth_bound = depth_bound();
}

}  // namespace osculate::detail
