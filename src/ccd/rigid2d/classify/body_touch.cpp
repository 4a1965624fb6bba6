#include "ccd/rigid2d/classify/body_touch.hpp"

#include "ccd/rigid2d/classify/seams.hpp"
#include "ccd/rigid2d/gap/proximity.hpp"
#include "numeric/rounding.hpp"

#include <algorithm>

namespace osculate::detail {
namespace {

BodyPair placed_bodies(const BodyPair& bodies, const Dyadic& u, const Shift& shift, const Dyadic& error,
                       int bits) {
  BodyPair moved = bodies.shifted(shift);
  if (!error.is_zero()) moved.take_as_zero({u, error, bits});
  return moved;
}

}  // namespace

BodyTouch examine_bodies(Snapshot& now) {
  // An estimate of the memory of a touching pair, with its share of the manifold.
  constexpr std::size_t bytes_per_pair = 1000;
  BodyTouch whole;
  now.bodies().budget().hold(BudgetMeter::Store::contacts, 0);
  for_each_near_pair(now.bodies(), now.motion_bounds(), 0, [&](PiecePair pair) {
    if (whole.penetrating_pair) return -infinity;
    PairTouch touch;
    const State state = examine_pair(now, pair, touch);
    whole.state = std::max(whole.state, state);
    if (state == State::touching) {
      whole.touches.push_back(std::move(touch));
      now.bodies().budget().hold(BudgetMeter::Store::contacts, bytes_per_pair * whole.touches.size());
    }
    if (state == State::penetrating) whole.penetrating_pair = pair;
    return whole.penetrating_pair ? -infinity : 0;
  });
  if (whole.state == State::touching && is_inside_seam(now, whole.touches, Side::at))
    whole.state = State::penetrating;
  return whole;
}

bool overlaps_from(Snapshot& now) {
  const BodyTouch whole = examine_bodies(now);
  if (whole.state != State::touching) return whole.state == State::penetrating;
  const auto sinks = [&now](const PairTouch& touch) {
    return leading_axis_of(now, touch, Side::after).term.sign < 0;
  };
  return std::ranges::any_of(whole.touches, sinks) || is_inside_seam(now, whole.touches, Side::after);
}

Placement::Placement(const BodyPair& bodies, const Dyadic& u, const Shift& shift, const Dyadic& error,
                     int bits)
    : bodies_(placed_bodies(bodies, u, shift, error, bits)),
      instant_(u),
      now_(bodies_, instant_),
      touch_(examine_bodies(now_)) {}

}  // namespace osculate::detail
