#include "testing/generators/scenario.hpp"

#include "numeric/rounding.hpp"

#include <cmath>

namespace osculate::detail {

Dyadic Offset::move(double& coordinate, int way, ChoiceSequence& draw, int largest) const {
  double wanted = distance_.value_or(0);
  if (!distance_ && (never_zero_ || draw.one_in(2))) {
    const double digits = draw.pick({-4.0, 4.0, -5.0, 5.0, -7.0, 7.0}) / 8;
    const int exponent = largest - draw.below(std::max(8, 58 + largest));
    wanted = std::ldexp(digits, draw.one_in(12) ? exponent - draw.below(1000) : exponent);
    if (wanted == 0) wanted = DBL_TRUE_MIN;
  }
  if (wanted == 0) return {};
  const double exact = coordinate;
  coordinate += way * wanted;
  if (coordinate == exact) coordinate = std::nextafter(exact, way * wanted > 0 ? infinity : -infinity);
  return Dyadic(way) * (Dyadic(coordinate) - exact);
}

Part box_part(Vec2 low, Vec2 high) { return {{low, {high.x, low.y}, high, {low.x, high.y}}}; }

Part spike(Vec2 tip, double size, bool tall, ChoiceSequence& draw) {
  const double right = draw.pick({0.5, 0.25, 0.125});
  const double left = -draw.pick({0.5, 0.25, 0.125});
  Part part;
  switch (draw.below(6)) {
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

std::vector<Part> ground(Vec2 touch_point, double half_width, double depth, ChoiceSequence& draw) {
  const Vec2 left{touch_point.x - half_width, touch_point.y};
  const Vec2 right{touch_point.x + half_width, touch_point.y};
  if (depth == 0) return {{{left, right}}};
  // The bottom is rounded down to a quarter, since the height of the top may use all 53 bits.
  const double bottom = std::floor(4 * (touch_point.y - depth)) / 4 - 0.25;
  switch (draw.below(8)) {
    case 1: return {{{{left.x - 1, bottom}, {right.x + 0.5, bottom}, right, left}}};
    case 2: return {{{right, left}, 0, true}};
    case 3: return {{{{left.x, bottom}, {right.x, bottom}, right, touch_point, left}}};
    case 4:
      return {
          {{{left.x, bottom - 1}, {touch_point.x, bottom}, {right.x, bottom - 1}, right, touch_point, left}}};
    case 5: return {box_part({left.x, bottom}, touch_point), box_part({touch_point.x, bottom}, right)};
    default: return {box_part({left.x, bottom}, right)};
  }
}

Padding::Padding(ChoiceSequence& draw) {
  if (!draw.one_in(4)) return;
  a = draw.pick({0.0, 0.125});
  b = draw.pick({0.25, 0.0, 0.0625});
  separation = draw.pick({0.0, 0.0, 0.03125});
}

void Padding::apply(Scenario& scenario) const {
  for (Part& part : scenario.a.parts) part.radius += a;
  for (Part& part : scenario.b.parts) part.radius += b;
  scenario.separation = separation;
}

}  // namespace osculate::detail
