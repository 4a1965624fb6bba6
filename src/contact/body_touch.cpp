#include "contact/body_touch.hpp"

#include "contact/proximity.hpp"
#include "contact/seams.hpp"
#include "numeric/rounding.hpp"

#include <algorithm>

namespace osculate::detail {
namespace {

Scene placed_scene(const Scene& scene, const Dyadic& u, const Shift& shift, const Dyadic& error, int bits) {
  Scene moved = scene.shifted(shift);
  if (!error.is_zero()) moved.take_as_zero({u, error, bits});
  return moved;
}

}  // namespace

BodyTouch examine_bodies(Snapshot& now) {
  // About what a pair that touches takes, with its share of the manifold.
  constexpr std::size_t bytes_per_pair = 1000;
  BodyTouch bodies;
  now.scene().budget().hold(BudgetMeter::Store::contacts, 0);
  for_each_near_pair(now.scene(), now.passage(), 0, [&](PiecePair pair) {
    if (bodies.sunk) return -infinity;
    PairTouch touch;
    const State state = examine_pair(now, pair, touch);
    bodies.state = std::max(bodies.state, state);
    if (state == State::touching) {
      bodies.touches.push_back(std::move(touch));
      now.scene().budget().hold(BudgetMeter::Store::contacts, bytes_per_pair * bodies.touches.size());
    }
    if (state == State::penetrating) bodies.sunk = pair;
    return bodies.sunk ? -infinity : 0;
  });
  if (bodies.state == State::touching && is_inside_seam(now, bodies.touches, Side::at))
    bodies.state = State::penetrating;
  return bodies;
}

bool overlaps_from(Snapshot& now) {
  const BodyTouch bodies = examine_bodies(now);
  if (bodies.state != State::touching) return bodies.state == State::penetrating;
  const auto sinks = [&now](const PairTouch& touch) {
    return lead_of(now, touch, Side::after).germ.sign < 0;
  };
  return std::ranges::any_of(bodies.touches, sinks) || is_inside_seam(now, bodies.touches, Side::after);
}

Placement::Placement(const Scene& scene, const Dyadic& u, const Shift& shift, const Dyadic& error, int bits)
    : scene_(placed_scene(scene, u, shift, error, bits)),
      instant_(u),
      now_(scene_, instant_),
      touch_(examine_bodies(now_)) {}

}  // namespace osculate::detail
