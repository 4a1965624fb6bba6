// The family `corner`. Each body is a wedge that turns about its own tip, by at most 1/8 radian. So body a
// stays below its tip, body b stays above its tip, and both wedges stay within 0.92 radians of the vertical.

#include "testing/generators/scenario.hpp"

namespace osculate::detail {
namespace {

/// How far a wedge reaches to each side, for each unit of its height.
struct Wedge {
  double left;
  double right;

  /// `way` is 1 for a wedge that opens upwards, and -1 for one that opens downwards.
  [[nodiscard]] Part part(double way) const {
    if (left + right == 0) return {{{0, 0}, {0, 2 * way}}};
    return {{{0, 0}, {2 * right, 2 * way}, {-2 * left, 2 * way}}};
  }
};

Wedge draw_wedge(ChoiceSequence& draw) { return {draw.pick({1.0, 0.5, 0.25}), draw.pick({1.0, 0.5, 0.25})}; }

/// The tips meet exactly at h = 0. Below that point, the vertical through it lies inside the wedge of a.
void meet(Scenario& scenario, ChoiceSequence& draw) {
  Motion& motion = scenario.b.motion;
  switch (draw.below(4)) {
    case 1:
      motion.acceleration = {0, 1};
      return scenario.events.push_back({0, State::apart, State::apart, 2});
    case 2:
      motion.acceleration = {0, -1};
      return scenario.events.push_back({0, State::penetrating, State::penetrating, 2});
    case 3:
      motion.acceleration = {1, 0};
      return scenario.events.push_back({0, State::apart, State::apart, 2});
    default:
      motion.velocity = {0, -1};
      return scenario.events.push_back({0, State::apart, State::penetrating, 1});
  }
}

void pass_through(Scenario& scenario, const Dyadic& in, const Dyadic& out) {
  scenario.events = {{in, State::apart, State::penetrating, 1}, {out, State::penetrating, State::apart, 1}};
}

}  // namespace

Scenario corner_scenario(const Offset& offset, ChoiceSequence& draw) {
  const Wedge a = draw_wedge(draw);
  const Wedge b = draw.one_in(5) ? Wedge{0, 0} : draw_wedge(draw);
  Scenario scenario{{{a.part(-1)}}, {{b.part(1)}}};
  for (ScenarioBody* body : {&scenario.a, &scenario.b}) body->motion.angular_velocity = draw.within(2) / 16.0;
  const int kind = draw.below(3);
  if (kind == 1 && offset.allows_zero()) {
    meet(scenario, draw);
    return scenario;
  }

  // The tip of b passes from left to right at unit speed.
  const double radius = kind == 2 ? draw.pick({0.5, 0.125}) : 0;
  scenario.a.parts[0].radius = radius * draw.pick({0.0, 0.5, 1.0});
  scenario.b.parts[0].radius = radius - scenario.a.parts[0].radius;
  scenario.b.motion.position.y = radius;
  scenario.b.motion.velocity.x = 1;
  scenario.distance = offset.move(scenario.b.motion.position.y, 1, draw);
  const Dyadic depth = -scenario.distance;
  if (depth.is_zero()) scenario.events.push_back({0, State::apart, State::apart, radius > 0 ? 2 : 1});
  if (depth.sign() <= 0) return scenario;
  if (radius > 0) {
    // The tips are the nearest points while the line between them is within 0.65 radians of the vertical.
    // Even at a depth of radius / 8, they are one radius apart when that angle is 0.51.
    const Dyadic half_chord = square_root(depth * (Dyadic(2 * radius) - depth), 128);
    pass_through(scenario, -half_chord, half_chord);
  } else {
    // Without spin, the wedges overlap while the tip of b is in their Minkowski difference: the hull of the
    // wedge of a and the reflected wedge of b.
    scenario.a.motion.angular_velocity = scenario.b.motion.angular_velocity = 0;
    pass_through(scenario, -std::max(a.left, b.right) * depth, std::max(a.right, b.left) * depth);
  }
  return scenario;
}

}  // namespace osculate::detail
