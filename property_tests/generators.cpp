#include "generators.hpp"

#include <osculate/limits.hpp>

#include <cmath>

#include <iostream>
#include <numbers>

namespace osculate::test {
namespace {

bool one_in(int n) { return draw_int(1, n) == n; }

Vec2 draw_vector(double most) { return {draw_real(most), draw_real(most)}; }

/// A point, a segment, or a polygon that is convex or a star.
Part draw_general_part() {
  Part part{std::vector<Vec2>(draw_int(1, 9)), one_in(4) ? std::abs(draw_real(0.4)) : 0};
  const bool star = one_in(3);
  double k = 0;
  for (Vec2& vertex : part.vertices) {
    const double angle =
        2 * std::numbers::pi * (k++ + draw_real(0.2)) / static_cast<double>(part.vertices.size());
    vertex = (star ? 0.7 + draw_real(0.5) : 1) * Vec2{std::cos(angle), 0.6 * std::sin(angle)};
  }
  return part;
}

Motion draw_general_motion() {
  return {draw_vector(0.3),
          draw_vector(1),
          one_in(2) ? draw_vector(3) : Vec2{},
          draw_real(4),
          draw_real(one_in(3) ? 12 : 1),
          one_in(4) ? draw_vector(0.5) : Vec2{}};
}

Part draw_grid_part() {
  Part part{draw_grid_points(draw_int(1, 5), 2), one_in(6) ? 1.0 : 0.0};
  const Vec2 corner = part.vertices[0];
  try {
    if (!one_in(3)) return Shape({part}).parts()[0];
  } catch (const Error&) {
    // A ring that is not simple becomes a tile too.
  }
  part.vertices = {corner, corner + Vec2{1, 0}, corner + Vec2{1, 2}, corner + Vec2{0, 2}};
  return part;
}

Shape draw_shape(Part (*draw_part)()) {
  std::vector<Part> parts(one_in(4) ? draw_int(2, 3) : 1);
  for (Part& part : parts) part = draw_part();
  return Shape(std::move(parts));
}

First draw_first() { return one_in(2) ? First::penetration : First::contact; }

}  // namespace

int draw_int(int lo, int hi) { return *rc::gen::resize(100, rc::gen::inRange(lo, hi + 1)); }

double draw_real(double most) { return most * draw_int(-999'999'936, 999'999'936) / 999'999'937; }

std::vector<Vec2> draw_grid_points(int count, int most) {
  std::vector<Vec2> points(count);
  for (Vec2& p : points) p = {1.0 * draw_int(-most, most), 1.0 * draw_int(-most, most)};
  return points;
}

Query draw_general_query() {
  Query query{{one_in(8) ? Shape::half_plane({0, 0}, {0.3, 1}) : draw_shape(draw_general_part),
               draw_general_motion()},
              {draw_shape(draw_general_part), draw_general_motion()},
              {.first = draw_first(), .separation = one_in(6) ? 0.05 : 0}};
  query.b.motion.position.x += 2.8;
  query.b.motion.velocity.x -= 3;
  return query;
}

Query draw_grid_query() {
  const Vec2 position = draw_grid_points(1, 4)[0];
  const Vec2 velocity = 2 * draw_grid_points(1, 1)[0] - (one_in(2) ? 2 * position : Vec2{});
  const Vec2 acceleration = one_in(4) ? 4 * draw_grid_points(1, 2)[0] : Vec2{};
  return {{one_in(10) ? Shape::half_plane({1, 0}, {0, 0}) : draw_shape(draw_grid_part)},
          {draw_shape(draw_grid_part), {position, velocity, acceleration}},
          {.first = draw_first()}};
}

Query draw_query() {
  Query query = one_in(3) ? draw_grid_query() : one_in(2) ? draw_general_query() : (*cases()).query;
  query.settings.first = draw_first();
  RC_LOG() << to_json(query) << '\n';
  return query;
}

Query draw_unit_query() {
  Query query = one_in(2) ? draw_grid_query() : draw_general_query();
  RC_LOG() << to_json(query) << '\n';
  return query;
}

bool check_fewer(int divisor, const std::function<void()>& property) {
  rc::detail::TestParams params = rc::detail::configuration().testParams;
  params.maxSuccess = std::max(1, params.maxSuccess / divisor);
  const rc::detail::TestResult result =
      rc::detail::checkTestable([&] { property(); }, rc::detail::TestMetadata{}, params);
  rc::detail::printResultMessage(result, std::cerr);
  return result.is<rc::detail::SuccessResult>();
}

}  // namespace osculate::test
