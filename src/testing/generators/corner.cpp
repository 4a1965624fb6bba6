// Corner on corner. Each body is a wedge that turns about its own tip, by at most 1/8 radian. So a stays
// below its tip and b above its own, and both wedges stay within 0.92 radians of the vertical.

#include "testing/generators/story.hpp"

namespace osculate::detail {
namespace {

/// How far a wedge reaches to each side, for each unit of its height.
struct Wedge {
  double left;
  double right;

  /// `way` is 1 for one that opens upwards.
  [[nodiscard]] Part part(double way) const {
    if (left + right == 0) return {{{0, 0}, {0, 2 * way}}};
    return {{{0, 0}, {2 * right, 2 * way}, {-2 * left, 2 * way}}};
  }
};

Wedge draw_wedge(Dice& dice) { return {dice.pick({1.0, 0.5, 0.25}), dice.pick({1.0, 0.5, 0.25})}; }

/// The tips meet along the vertical, which is inside the wedge of a.
void meet(Story& story, Dice& dice) {
  Motion& motion = story.b.motion;
  switch (dice.below(4)) {
    case 1: motion.acceleration = {0, 1}; return story.beats.push_back({0, State::apart, State::apart, 2});
    case 2:
      motion.acceleration = {0, -1};
      return story.beats.push_back({0, State::penetrating, State::penetrating, 2});
    case 3: motion.acceleration = {1, 0}; return story.beats.push_back({0, State::apart, State::apart, 2});
    default:
      motion.velocity = {0, -1};
      return story.beats.push_back({0, State::apart, State::penetrating, 1});
  }
}

void pass_through(Story& story, const Dyadic& in, const Dyadic& out) {
  story.beats = {{in, State::apart, State::penetrating, 1}, {out, State::penetrating, State::apart, 1}};
}

}  // namespace

Story corner_story(const Offset& offset, Dice& dice) {
  const Wedge a = draw_wedge(dice);
  const Wedge b = dice.one_in(5) ? Wedge{0, 0} : draw_wedge(dice);
  Story story{{{a.part(-1)}}, {{b.part(1)}}};
  for (Actor* actor : {&story.a, &story.b}) actor->motion.angular_velocity = dice.within(2) / 16.0;
  const int kind = dice.below(3);
  if (kind == 1 && offset.allows_zero()) {
    meet(story, dice);
    return story;
  }

  // The tip of b passes from left to right at unit speed.
  const double radius = kind == 2 ? dice.pick({0.5, 0.125}) : 0;
  story.a.parts[0].radius = radius * dice.pick({0.0, 0.5, 1.0});
  story.b.parts[0].radius = radius - story.a.parts[0].radius;
  story.b.motion.position.y = radius;
  story.b.motion.velocity.x = 1;
  story.distance = offset.move(story.b.motion.position.y, 1, dice);
  const Dyadic depth = -story.distance;
  if (depth.is_zero()) story.beats.push_back({0, State::apart, State::apart, radius > 0 ? 2 : 1});
  if (depth.sign() <= 0) return story;
  if (radius > 0) {
    // The tips are the nearest points while their line is within 0.65 radians of the vertical. At a depth
    // of radius / 8 they reach the radius at 0.51.
    const Dyadic half_chord = square_root(depth * (Dyadic(2 * radius) - depth), 128);
    pass_through(story, -half_chord, half_chord);
  } else {
    // Without spin, they overlap while the tip of b is in the hull of a's wedge and the mirror image of its
    // own.
    story.a.motion.angular_velocity = story.b.motion.angular_velocity = 0;
    pass_through(story, -std::max(a.left, b.right) * depth, std::max(a.right, b.left) * depth);
  }
  return story;
}

}  // namespace osculate::detail
