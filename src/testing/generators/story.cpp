#include "testing/generators/story.hpp"

#include "numeric/rounding.hpp"

#include <cmath>

namespace osculate::detail {

Dyadic Offset::move(double& coordinate, int way, Dice& dice, int largest) const {
  double wanted = distance_.value_or(0);
  if (!distance_ && (never_zero_ || dice.one_in(2))) {
    const double digits = dice.pick({-4.0, 4.0, -5.0, 5.0, -7.0, 7.0}) / 8;
    const int exponent = largest - dice.below(std::max(8, 58 + largest));
    wanted = std::ldexp(digits, dice.one_in(12) ? exponent - dice.below(1000) : exponent);
    if (wanted == 0) wanted = DBL_TRUE_MIN;
  }
  if (wanted == 0) return {};
  const double exact = coordinate;
  coordinate += way * wanted;
  if (coordinate == exact) coordinate = std::nextafter(exact, way * wanted > 0 ? infinity : -infinity);
  return Dyadic(way) * (Dyadic(coordinate) - exact);
}

Part box_part(Vec2 low, Vec2 high) { return {{low, {high.x, low.y}, high, {low.x, high.y}}}; }

Part spike(Vec2 tip, double size, bool tall, Dice& dice) {
  const double right = dice.pick({0.5, 0.25, 0.125});
  const double left = -dice.pick({0.5, 0.25, 0.125});
  Part part;
  switch (dice.below(6)) {
    case 1: part.vertices = {{0, 0}, {right, 1}, {0, 1.5}, {left, 1}}; break;
    case 2: part.vertices = {{0, 0}, {right, 1}, {right, 1.75}, {0, 2}, {left, 1.5}, {left, 1}}; break;
    case 3: part.vertices = {{0, 0}, {2 * right, 2}, {0, 1}, {2 * left, 2}}; break;
    case 4: part.vertices = {{0, 0}, {right + left, 1}}; break;
    case 5:
      part.vertices.resize(tall ? 2 : 1, {0, 1});
      part.vertices[0] = {0, 0};
      break;
    default: part.vertices = {{0, 0}, {right, 1}, {left, 1}};
  }
  for (Vec2& vertex : part.vertices) vertex = tip + size * vertex;
  return part;
}

std::vector<Part> ground(Vec2 spot, double half_width, double depth, Dice& dice) {
  const Vec2 left{spot.x - half_width, spot.y};
  const Vec2 right{spot.x + half_width, spot.y};
  if (depth == 0) return {{{left, right}}};
  // Rounded down to a quarter, since the top may have all its digits.
  const double bottom = std::floor(4 * (spot.y - depth)) / 4 - 0.25;
  switch (dice.below(8)) {
    case 1: return {{{{left.x - 1, bottom}, {right.x + 0.5, bottom}, right, left}}};
    case 2: return {{{right, left}, 0, true}};
    case 3: return {{{{left.x, bottom}, {right.x, bottom}, right, spot, left}}};
    case 4: return {{{{left.x, bottom - 1}, {spot.x, bottom}, {right.x, bottom - 1}, right, spot, left}}};
    case 5: return {box_part({left.x, bottom}, spot), box_part({spot.x, bottom}, right)};
    default: return {box_part({left.x, bottom}, right)};
  }
}

Padding::Padding(Dice& dice) {
  if (!dice.one_in(4)) return;
  a = dice.pick({0.0, 0.125});
  b = dice.pick({0.25, 0.0, 0.0625});
  separation = dice.pick({0.0, 0.0, 0.03125});
}

void Padding::apply(Story& story) const {
  for (Part& part : story.a.parts) part.radius += a;
  for (Part& part : story.b.parts) part.radius += b;
  story.separation = separation;
}

}  // namespace osculate::detail
