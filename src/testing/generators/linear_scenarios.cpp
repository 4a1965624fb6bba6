#include "testing/generators/linear_scenarios.hpp"

#include <cmath>

namespace osculate::detail {
namespace {

double small_whole(ChoiceSequence& draw) { return draw.within(3); }
double positive_whole(ChoiceSequence& draw) { return 1 + draw.below(3); }
/// A small offset ±2⁻ᵏ, with k from 1 to 36 / `power`, so that this power of it is still a multiple of 2⁻³⁶.
double nudge(ChoiceSequence& draw, int power = 1) {
  const int bits = 1 + draw.below(36 / power);
  return std::ldexp(draw.sign(), -bits);
}
std::optional<double> at_zero_if(bool touches) { return touches ? std::optional(0.0) : std::nullopt; }

/// The polygon deforms in a level plane, which passes the origin only at τ = 0. Its base is then at (x, y).
LinearScenario falling_through(double x, double y, ChoiceSequence& draw) {
  const auto level = [&draw] { return Vec3{small_whole(draw), small_whole(draw), 0}; };
  return {{{x, y, 0}, {small_whole(draw), small_whole(draw), -positive_whole(draw)}},
          {{4, 0, 0}, level()},
          {{0, 4, 0}, level()},
          at_zero_if(y <= 0)};
}

/// A double or triple root, or a near miss of one. The polygon lies in the plane r + u e + v f. Here r = (0,
/// 0, offset) + τ `r_rate`, e = (1, 0, τ) and f = (0, 1, 0) + τ `f_rate`, so the plane's height over the
/// origin is offset - τ² or offset + τ³. At a root with |τ| <= 1/2, the origin's u and v are from -1/2 to
/// 1/2. The polygon holds all points with u, v >= -1 and u + v <= 2, so every such root is a touch.
LinearScenario multiple_root(bool exact, ChoiceSequence& draw) {
  const bool triple = draw.one_in(2);
  const double root = exact ? 0 : nudge(draw, triple ? 3 : 2);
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

/// The polygon stays in the plane z = `offset`, or in the plane z = 0 while a corner passes at y = `offset`.
LinearScenario in_one_plane(double offset, ChoiceSequence& draw) {
  if (draw.one_in(2)) {
    // The polygon lies in the wedge y - offset >= |x - τ|, and fills it up to a height of 1.
    return {{{0, offset, 0}, {1, 0, 0}},
            {{1, 1, 0}},
            {{-1, 1, 0}},
            offset > 0 ? std::optional<double>() : offset};
  }
  // Its lowest side comes down to y = 0.
  return {{{-1, 0, offset}, {small_whole(draw), -positive_whole(draw), 0}},
          {{4, 0, 0}, {small_whole(draw), 0, 0}},
          {{0, positive_whole(draw), 0}, {small_whole(draw), 0, 0}},
          at_zero_if(offset == 0)};
}

/// The polygon is a segment along x, at z = `offset`. It approaches the origin along its own line, or
/// sideways.
LinearScenario on_one_line(double offset, ChoiceSequence& draw) {
  if (draw.one_in(2)) {
    return {{{0, 0, offset}, {-1, 0, 0}},
            {{positive_whole(draw) - 1, 0, 0}},
            {{positive_whole(draw) - 1, 0, 0}},
            at_zero_if(offset == 0)};
  }
  return {{{-1, 0, offset}, {small_whole(draw), positive_whole(draw), 0}},
          {{4, 0, 0}, {small_whole(draw), 0, 0}},
          {{small_whole(draw), 0, 0}, {small_whole(draw), 0, 0}},
          at_zero_if(offset == 0)};
}

/// Every point's y is a positive multiple of τ. At τ = 0 the polygon is a point or a segment, at z =
/// `offset`.
LinearScenario collapsing(double offset, ChoiceSequence& draw) {
  const double length = draw.one_in(2) ? 0 : 4;
  const auto spread = [&draw] {
    return Vec3{small_whole(draw), positive_whole(draw) - 1, small_whole(draw)};
  };
  return {{{-length / 4, 0, offset}, spread() + Vec3{0, 1, 0}},
          {{length, 0, 0}, spread()},
          {{}, spread()},
          at_zero_if(offset == 0)};
}

}  // namespace

LinearScenario linear_scenario(Family family, bool exact, ChoiceSequence& draw) {
  if (family == Family::tunnel) return falling_through(-1, -1, draw);
  if (family == Family::tangent || family == Family::near_graze)
    return multiple_root(exact || family == Family::tangent, draw);
  const double offset = exact || !draw.one_in(2) ? 0 : nudge(draw);
  switch (family) {
    case Family::corner: return falling_through(-draw.below(2), offset, draw);
    case Family::parallel: return on_one_line(offset, draw);
    case Family::resting: return in_one_plane(offset, draw);
    default: return collapsing(offset, draw);
  }
}

LinearScenario separated_scenario(ChoiceSequence& draw) {
  const double gap = draw.one_in(2) ? std::abs(nudge(draw)) : 0;
  const double speed = positive_whole(draw);
  const double s = std::ldexp(1, -draw.below(30));
  LinearScenario scenario{{}, {{4, 0, 0}}, {{0, 4, 0}}, at_zero_if(gap == 0), s};
  switch (draw.below(4)) {
    case 0:  // The face lands.
      scenario.base = {{-1, -1, s}, {small_whole(draw), small_whole(draw), -speed}};
      scenario.touch = 0;
      break;
    case 1: scenario.base = {{-1, 0, s + gap}, {0, -speed, 0}}; break;  // It slides in, level.
    case 2: scenario.base = {{-1, s + gap, 0}, {0, 0, speed}}; break;   // A side passes.
    default:                                                            // A corner passes.
      scenario.base = {{3 * s, 4 * s + gap, 0}, {0, 0, speed}};
      scenario.separation = 5 * s;
  }
  return scenario;
}

}  // namespace osculate::detail
