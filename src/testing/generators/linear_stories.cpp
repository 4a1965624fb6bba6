#include "testing/generators/linear_stories.hpp"

#include <cmath>

namespace osculate::detail {
namespace {

double small_whole(Dice& dice) { return dice.within(3); }
double positive_whole(Dice& dice) { return 1 + dice.below(3); }
/// ±2^-(1 … 36 / power), so that its power is on the grid.
double nudge(Dice& dice, int power = 1) {
  const int bits = 1 + dice.below(36 / power);
  return std::ldexp(dice.sign(), -bits);
}
std::optional<double> at_zero_if(bool touches) { return touches ? std::optional(0.0) : std::nullopt; }

/// The polygon deforms in a level plane, which passes the origin only at τ = 0. Its base is then at (x, y).
LinearStory falling_through(double x, double y, Dice& dice) {
  const auto level = [&dice] { return Vec3{small_whole(dice), small_whole(dice), 0}; };
  return {{{x, y, 0}, {small_whole(dice), small_whole(dice), -positive_whole(dice)}},
          {{4, 0, 0}, level()},
          {{0, 4, 0}, level()},
          at_zero_if(y <= 0)};
}

/// With e = (1, 0, τ), and r and f as below, the height of the plane r + u e + v f is o - τ² or o + τ³. For
/// |τ| <= 1/2 the origin's u and v are from -1/2 to 1/2 at a root, and the polygon has all with u, v >= -1
/// and u + v <= 2.
LinearStory multiple_root(bool exact, Dice& dice) {
  const bool triple = dice.one_in(2);
  const double root = exact ? 0 : nudge(dice, triple ? 3 : 2);
  const double offset = triple ? -root * root * root : root * std::abs(root);
  const Vec3 r_rate = triple ? Vec3{0, 1, 0} : Vec3{1, 0, 0};
  const Vec3 f_rate{triple ? 1.0 : 0.0, 0, 0};
  return {{{-1, -1, offset}, r_rate - Vec3{0, 0, 1} - f_rate},
          {{4, 0, 0}, {0, 0, 4}},
          {{0, 4, 0}, 4 * f_rate},
          triple       ? root
          : offset < 0 ? std::optional<double>()
                       : -root};
}

/// All stays in the plane z = `offset`, or in z = 0 while a corner passes at y = `offset`.
LinearStory in_one_plane(double offset, Dice& dice) {
  if (dice.one_in(2)) {
    // The polygon lies in the wedge y - offset >= |x - τ|, and fills it up to a height of 1.
    return {{{0, offset, 0}, {1, 0, 0}},
            {{1, 1, 0}},
            {{-1, 1, 0}},
            offset > 0 ? std::optional<double>() : offset};
  }
  // Its lowest side comes down to y = 0.
  return {{{-1, 0, offset}, {small_whole(dice), -positive_whole(dice), 0}},
          {{4, 0, 0}, {small_whole(dice), 0, 0}},
          {{0, positive_whole(dice), 0}, {small_whole(dice), 0, 0}},
          at_zero_if(offset == 0)};
}

/// The polygon is a segment along x, at z = `offset`. It comes end first along its own line, or sideways.
LinearStory on_one_line(double offset, Dice& dice) {
  if (dice.one_in(2)) {
    return {{{0, 0, offset}, {-1, 0, 0}},
            {{positive_whole(dice) - 1, 0, 0}},
            {{positive_whole(dice) - 1, 0, 0}},
            at_zero_if(offset == 0)};
  }
  return {{{-1, 0, offset}, {small_whole(dice), positive_whole(dice), 0}},
          {{4, 0, 0}, {small_whole(dice), 0, 0}},
          {{small_whole(dice), 0, 0}, {small_whole(dice), 0, 0}},
          at_zero_if(offset == 0)};
}

/// Every point's y is a positive multiple of τ. At τ = 0 the polygon is a point or a segment, at z =
/// `offset`.
LinearStory collapsing(double offset, Dice& dice) {
  const double length = dice.one_in(2) ? 0 : 4;
  const auto spread = [&dice] {
    return Vec3{small_whole(dice), positive_whole(dice) - 1, small_whole(dice)};
  };
  return {{{-length / 4, 0, offset}, spread() + Vec3{0, 1, 0}},
          {{length, 0, 0}, spread()},
          {{}, spread()},
          at_zero_if(offset == 0)};
}

}  // namespace

LinearStory linear_story(Family family, bool exact, Dice& dice) {
  if (family == Family::tunnel) return falling_through(-1, -1, dice);
  if (family == Family::tangent || family == Family::near_graze)
    return multiple_root(exact || family == Family::tangent, dice);
  const double offset = exact || !dice.one_in(2) ? 0 : nudge(dice);
  switch (family) {
    case Family::corner: return falling_through(-dice.below(2), offset, dice);
    case Family::parallel: return on_one_line(offset, dice);
    case Family::resting: return in_one_plane(offset, dice);
    default: return collapsing(offset, dice);
  }
}

LinearStory separated_story(Dice& dice) {
  const double gap = dice.one_in(2) ? std::abs(nudge(dice)) : 0;
  const double speed = positive_whole(dice);
  const double s = std::ldexp(1, -dice.below(30));
  LinearStory story{{}, {{4, 0, 0}}, {{0, 4, 0}}, at_zero_if(gap == 0), s};
  switch (dice.below(4)) {
    case 0:  // The face lands.
      story.base = {{-1, -1, s}, {small_whole(dice), small_whole(dice), -speed}};
      story.touch = 0;
      break;
    case 1: story.base = {{-1, 0, s + gap}, {0, -speed, 0}}; break;  // It slides in, level.
    case 2: story.base = {{-1, s + gap, 0}, {0, 0, speed}}; break;   // A side passes.
    default:                                                         // A corner passes.
      story.base = {{3 * s, 4 * s + gap, 0}, {0, 0, speed}};
      story.separation = 5 * s;
  }
  return story;
}

}  // namespace osculate::detail
