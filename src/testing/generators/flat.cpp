// The families `parallel` and `resting`: flat faces on flat ground.

#include "testing/generators/scenario.hpp"

namespace osculate::detail {
namespace {

/// A box that lands flat as it spins, or rocks through the flat position. Its half-width w and half-height s
/// are from 1/2 to 1, it falls at the speed v, and it turns by an angle θ of at most 1/2. The heights of its
/// lower corners are -v h ± w sin θ + s (1 - cos θ), and the last term is less than w |sin θ|. So one corner
/// is below the ground after h = 0. Before then, one is below it for v = 0, and both are above it for v = 1.
Scenario landing(ChoiceSequence& draw) {
  const Vec2 half{draw.pick({1.0, 0.5}), draw.pick({0.5, 1.0})};
  const double spin = draw.pick({0.5, -0.5, 0.25, 0x1p-30});
  const bool rocks = draw.one_in(3);
  Scenario scenario{{ground({0, 0}, 3, 3, draw)},
                    {{box_part(-half, half)}, {.position = {0, half.y}, .angular_velocity = spin}}};
  scenario.b.motion.velocity = {draw.within(2) / 2.0, rocks ? 0 : -1.0};
  scenario.events.push_back({0, rocks ? State::penetrating : State::apart, State::penetrating, 1});
  return scenario;
}

/// A box that falls straight, with one lower corner moved by the offset.
Scenario tilted_drop(const Offset& offset, ChoiceSequence& draw) {
  const Padding padding(draw);
  const double level = draw.pick({0.0, -0.5, 1.0});
  Scenario scenario{{ground({0, level - padding.total()}, 3, 2, draw)},
                    {{box_part({-1, level}, {1, level + 1})}}};
  scenario.b.motion.velocity = {draw.within(2) / 2.0, -1};
  scenario.distance = offset.move(scenario.b.parts[0].vertices[1].y, 1, draw);
  scenario.events.push_back({std::min(scenario.distance, Dyadic()), State::apart, State::penetrating, 1});
  padding.apply(scenario);
  return scenario;
}

/// The underside of b slides along the line of a's top, from h = 0 to h = 1/2. Either may be a segment.
Scenario slide_past(const Offset& offset, ChoiceSequence& draw) {
  const double level = draw.pick({0.0, 0.5, -1.0});
  double underside = level;
  const bool thin_a = draw.one_in(3);
  const bool thin_b = draw.one_in(3);
  Scenario scenario;
  scenario.distance = offset.move(underside, 1, draw);
  scenario.a.parts = {thin_a ? Part{{{0, level}, {1, level}}} : box_part({0, level - 1}, {1, level})};
  scenario.b.parts = {thin_b ? Part{{{-1, underside}, {0, underside}}}
                             : box_part({-1, underside}, {0, level + 1})};
  scenario.b.motion.velocity.x = 4;
  const State during = state_of(scenario.distance.sign());
  if (during == State::touching || (during == State::penetrating && !(thin_a && thin_b)))
    scenario.events = {{0, State::apart, during, 1}, {0.5, during, State::apart, 1}};
  return scenario;
}

/// A box, a rolling ball or a spike that pivots by at most a radian, with its lowest point at the origin.
ScenarioBody resting_body(bool upright, ChoiceSequence& draw) {
  const int kind = draw.below(upright ? 2 : 3);
  if (kind == 0) return {{box_part({-0.5, 0}, {0.5, 1})}};
  if (kind == 1) return {{{{{0, 0}}, 0.5}}, {.position = {0, 0.5}, .angular_velocity = 2.0 * draw.within(4)}};
  return {{spike({0, 0}, 0.5, false, draw)}, {.angular_velocity = draw.within(2) / 2.0}};
}

}  // namespace

Scenario parallel_scenario(const Offset& offset, ChoiceSequence& draw) {
  const int kind = draw.below(4);
  if (kind == 3 && offset.allows_zero()) return landing(draw);
  return kind == 2 ? tilted_drop(offset, draw) : slide_past(offset, draw);
}

Scenario resting_scenario(const Offset& offset, ChoiceSequence& draw) {
  const bool wall = draw.one_in(3);
  const Padding padding(draw);
  const double level = draw.pick({0.0, 0.5, -1.0});
  Vec2 touch_point{draw.within(2) / 4.0, level - padding.total()};
  Scenario scenario;
  scenario.distance = offset.move(touch_point.y, -1, draw);
  scenario.throughout = state_of(scenario.distance.sign());
  scenario.a.parts = ground(touch_point, 5, 0.5, draw);
  scenario.b = resting_body(wall, draw);
  scenario.b.motion.position.y += level;
  scenario.b.motion.velocity.x = wall ? 1 : draw.pick({1.0, 0.0, -2.0});
  scenario.b.motion.acceleration.x = draw.within(2) / 4.0;
  if (wall) {
    // The front of b, 1/2 ahead of its origin, reaches the wall at h = 0 and keeps moving right.
    scenario.a.parts.push_back(box_part({0.5 + padding.total(), level - 1}, {4, level + 2}));
    if (scenario.throughout != State::penetrating)
      scenario.events.push_back({0, scenario.throughout, State::penetrating, 1});
  }
  padding.apply(scenario);
  return scenario;
}

}  // namespace osculate::detail
