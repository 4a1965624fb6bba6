// Fast rotation: bodies that turn about one axis, and blades that sweep through something.

#include "testing/generators/story.hpp"

#include <cmath>

namespace osculate::detail {
namespace {

/// With equal spins nothing moves between them.
void lock(Story& story, const Offset& offset, Dice& dice) {
  const Padding padding(dice);
  const Vec2 tip{dice.pick({1.0, 0.0, -0.25}), dice.pick({0.5, 0.0, -1.0})};
  Vec2 spot = tip - Vec2{0, padding.total()};
  story.distance = offset.move(spot.y, -1, dice);
  story.a.parts = ground(spot, 2, 0.5, dice);
  story.b.parts = {dice.one_in(2) ? spike(tip, 0.5, false, dice)
                                  : box_part(tip - Vec2{0.5, 0}, tip + Vec2{0.5, 1})};
  padding.apply(story);
}

/// A disc on the axis is the same at any angle, so the spins are free. A face, a tip or a disc runs around
/// it.
void orbit(Story& story, const Offset& offset, Dice& dice) {
  double radius = 1.25;
  story.distance = offset.move(radius, -1, dice);
  story.a.parts = {{{{0, 0}}, radius}};
  const int kind = dice.below(3);
  story.b.parts = {kind == 0   ? box_part({-1, 1.25}, {0.5, 2})
                   : kind == 1 ? spike({0, 1.25}, 0.5, false, dice)
                               : Part{{{1.5, 2}}, 1.25}};
  story.a.motion.angular_velocity += dice.within(8);
}

/// The spins differ by a tiny ε, and the top of a runs through the axis. The tip is at the height -sin εh.
void drift(Story& story, Dice& dice) {
  story.a.parts = ground({1, 0}, 3, 1, dice);
  story.b.parts = {spike({1, 0}, 0.5, false, dice)};
  story.b.motion.angular_velocity -= std::ldexp(1, -2 - dice.below(44));
  story.beats.push_back({0, State::apart, State::penetrating, 1});
}

}  // namespace

Story together_story(const Offset& offset, Dice& dice) {
  Story story;
  story.a.motion.angular_velocity = dice.pick({1.0, -3.0, 0.25, 12.0, -60.0});
  story.a.motion.angle = dice.within(1 << 20) * 0x1p-18;
  story.b.motion = story.a.motion;
  const int kind = dice.below(4);
  if (kind == 3 && offset.allows_zero()) {
    drift(story, dice);
  } else if (kind == 2) {
    orbit(story, offset, dice);
  } else {
    lock(story, offset, dice);
  }
  story.throughout = state_of(story.distance.sign());
  return story;
}

// The top of a is the line y = 0, and the tip of b is on it at h = 0. Before that, all of b is above the
// line: it either falls straight, or is within 0.6 radians of the x-axis while the blade is up to 2.5 behind.
Story tunnel_story(Dice& dice) {
  Story story;
  const bool bullet = dice.one_in(4);
  const double thickness = std::ldexp(1, -2 - dice.below(6));
  const Vec2 tip{dice.pick({1.5, 1.0, 1.75}), 0};
  story.a.parts = {box_part({dice.pick({-2.0, 0.0}), -thickness}, {2, 0})};
  story.b.parts = {spike({0, 0}, dice.pick({0.25, 0.125, 0.03125}), false, dice)};
  story.b.motion.position = tip;
  story.reach = {-2.5, std::ldexp(2.5, dice.below(4))};
  if (bullet) {
    story.b.motion.velocity.y = -std::ldexp(1, dice.below(12));
  } else {
    story.a.motion.angular_velocity = 1;
  }
  story.beats.push_back({0, State::apart, State::penetrating, 1});
  story.ends_untold = true;
  return story;
}

}  // namespace osculate::detail
