// Flat faces on flat ground: parallel and collinear edges, and resting.

#include "testing/generators/story.hpp"

namespace osculate::detail {
namespace {

/// A box that lands flat as it spins, or rocks through flat. Its half-width w and half-height s are from 1/2
/// to 1, and it turns by θ of at most 1/2. Its lower corners are at -v h ± w sin θ + s (1 - cos θ), and the
/// last term is less than w |sin θ|. So the lower one is negative after 0, and before it too for v = 0; for
/// v = 1 both are positive before.
Story landing(Dice& dice) {
  const Vec2 half{dice.pick({1.0, 0.5}), dice.pick({0.5, 1.0})};
  const double spin = dice.pick({0.5, -0.5, 0.25, 0x1p-30});
  const bool rocks = dice.one_in(3);
  Story story{{ground({0, 0}, 3, 3, dice)},
              {{box_part(-half, half)}, {.position = {0, half.y}, .angular_velocity = spin}}};
  story.b.motion.velocity = {dice.within(2) / 2.0, rocks ? 0 : -1.0};
  story.beats.push_back({0, rocks ? State::penetrating : State::apart, State::penetrating, 1});
  return story;
}

/// A box that falls straight, with one lower corner moved by the offset.
Story tilted_drop(const Offset& offset, Dice& dice) {
  const Padding padding(dice);
  const double level = dice.pick({0.0, -0.5, 1.0});
  Story story{{ground({0, level - padding.total()}, 3, 2, dice)}, {{box_part({-1, level}, {1, level + 1})}}};
  story.b.motion.velocity = {dice.within(2) / 2.0, -1};
  story.distance = offset.move(story.b.parts[0].vertices[1].y, 1, dice);
  story.beats.push_back({std::min(story.distance, Dyadic()), State::apart, State::penetrating, 1});
  padding.apply(story);
  return story;
}

/// The underside of b slides along the line of a's top, from h = 0 to h = 1/2. Either may be a segment.
Story slide_past(const Offset& offset, Dice& dice) {
  const double level = dice.pick({0.0, 0.5, -1.0});
  double underside = level;
  const bool thin_a = dice.one_in(3);
  const bool thin_b = dice.one_in(3);
  Story story;
  story.distance = offset.move(underside, 1, dice);
  story.a.parts = {thin_a ? Part{{{0, level}, {1, level}}} : box_part({0, level - 1}, {1, level})};
  story.b.parts = {thin_b ? Part{{{-1, underside}, {0, underside}}}
                          : box_part({-1, underside}, {0, level + 1})};
  story.b.motion.velocity.x = 4;
  const State during = state_of(story.distance.sign());
  if (during == State::touching || (during == State::penetrating && !(thin_a && thin_b)))
    story.beats = {{0, State::apart, during, 1}, {0.5, during, State::apart, 1}};
  return story;
}

/// A box, a rolling ball or a spike that pivots by at most a radian, with its lowest point at the origin.
Actor rider(bool upright, Dice& dice) {
  const int kind = dice.below(upright ? 2 : 3);
  if (kind == 0) return {{box_part({-0.5, 0}, {0.5, 1})}};
  if (kind == 1) return {{{{{0, 0}}, 0.5}}, {.position = {0, 0.5}, .angular_velocity = 2.0 * dice.within(4)}};
  return {{spike({0, 0}, 0.5, false, dice)}, {.angular_velocity = dice.within(2) / 2.0}};
}

}  // namespace

Story parallel_story(const Offset& offset, Dice& dice) {
  const int kind = dice.below(4);
  if (kind == 3 && offset.allows_zero()) return landing(dice);
  return kind == 2 ? tilted_drop(offset, dice) : slide_past(offset, dice);
}

Story resting_story(const Offset& offset, Dice& dice) {
  const bool wall = dice.one_in(3);
  const Padding padding(dice);
  const double level = dice.pick({0.0, 0.5, -1.0});
  Vec2 spot{dice.within(2) / 4.0, level - padding.total()};
  Story story;
  story.distance = offset.move(spot.y, -1, dice);
  story.throughout = state_of(story.distance.sign());
  story.a.parts = ground(spot, 5, 0.5, dice);
  story.b = rider(wall, dice);
  story.b.motion.position.y += level;
  story.b.motion.velocity.x = wall ? 1 : dice.pick({1.0, 0.0, -2.0});
  story.b.motion.acceleration.x = dice.within(2) / 4.0;
  if (wall) {
    // The rider's front, 1/2 ahead of its origin, reaches the wall at h = 0 and keeps moving right.
    story.a.parts.push_back(box_part({0.5 + padding.total(), level - 1}, {4, level + 2}));
    if (story.throughout != State::penetrating)
      story.beats.push_back({0, story.throughout, State::penetrating, 1});
  }
  padding.apply(story);
  return story;
}

}  // namespace osculate::detail
