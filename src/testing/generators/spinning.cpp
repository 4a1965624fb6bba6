// The families `together` and `tunnel`: bodies that turn about one axis, and blades that sweep through a
// body.

#include "testing/generators/scenario.hpp"

#include <cmath>

namespace osculate::detail {
namespace {

/// Both bodies have the same spin, so neither moves relative to the other.
void lock(Scenario& scenario, const Offset& offset, ChoiceSequence& draw) {
  const Padding padding(draw);
  const Vec2 tip{draw.pick({1.0, 0.0, -0.25}), draw.pick({0.5, 0.0, -1.0})};
  Vec2 touch_point = tip - Vec2{0, padding.total()};
  scenario.distance = offset.move(touch_point.y, -1, draw);
  scenario.a.parts = ground(touch_point, 2, 0.5, draw);
  scenario.b.parts = {draw.one_in(2) ? spike(tip, 0.5, false, draw)
                                     : box_part(tip - Vec2{0.5, 0}, tip + Vec2{0.5, 1})};
  padding.apply(scenario);
}

/// A face, a tip or a disc runs around a disc that is centred on the axis. That disc looks the same at any
/// angle, so the spins may differ.
void orbit(Scenario& scenario, const Offset& offset, ChoiceSequence& draw) {
  double radius = 1.25;
  scenario.distance = offset.move(radius, -1, draw);
  scenario.a.parts = {{{{0, 0}}, radius}};
  const int kind = draw.below(3);
  scenario.b.parts = {kind == 0   ? box_part({-1, 1.25}, {0.5, 2})
                      : kind == 1 ? spike({0, 1.25}, 0.5, false, draw)
                                  : Part{{{1.5, 2}}, 1.25}};
  scenario.a.motion.angular_velocity += draw.within(8);
}

/// The spins differ by a tiny ε, and the top of a runs through the axis. The tip is at the height -sin εh.
void drift(Scenario& scenario, ChoiceSequence& draw) {
  scenario.a.parts = ground({1, 0}, 3, 1, draw);
  scenario.b.parts = {spike({1, 0}, 0.5, false, draw)};
  scenario.b.motion.angular_velocity -= std::ldexp(1, -2 - draw.below(44));
  scenario.events.push_back({0, State::apart, State::penetrating, 1});
}

}  // namespace

Scenario together_scenario(const Offset& offset, ChoiceSequence& draw) {
  Scenario scenario;
  scenario.a.motion.angular_velocity = draw.pick({1.0, -3.0, 0.25, 12.0, -60.0});
  scenario.a.motion.angle = draw.within(1 << 20) * 0x1p-18;
  scenario.b.motion = scenario.a.motion;
  const int kind = draw.below(4);
  if (kind == 3 && offset.allows_zero()) {
    drift(scenario, draw);
  } else if (kind == 2) {
    orbit(scenario, offset, draw);
  } else {
    lock(scenario, offset, draw);
  }
  scenario.throughout = state_of(scenario.distance.sign());
  return scenario;
}

// The top of a is the line y = 0 in its frame, and the tip of b is on that line at h = 0. Before then, all of
// b is above the line. Either b falls straight down, or it lies within 0.6 radians of the x-axis while the
// blade a is up to 2.5 radians behind.
Scenario tunnel_scenario(ChoiceSequence& draw) {
  Scenario scenario;
  const bool bullet = draw.one_in(4);
  const double thickness = std::ldexp(1, -2 - draw.below(6));
  const Vec2 tip{draw.pick({1.5, 1.0, 1.75}), 0};
  scenario.a.parts = {box_part({draw.pick({-2.0, 0.0}), -thickness}, {2, 0})};
  scenario.b.parts = {spike({0, 0}, draw.pick({0.25, 0.125, 0.03125}), false, draw)};
  scenario.b.motion.position = tip;
  scenario.valid_times = {-2.5, std::ldexp(2.5, draw.below(4))};
  if (bullet) {
    scenario.b.motion.velocity.y = -std::ldexp(1, draw.below(12));
  } else {
    scenario.a.motion.angular_velocity = 1;
  }
  scenario.events.push_back({0, State::apart, State::penetrating, 1});
  scenario.has_unlisted_events = true;
  return scenario;
}

}  // namespace osculate::detail
