// Vertices on straight paths: known answers, the filter against the exact stage, and both against sampling.

#include "generators.hpp"

#include <osculate/linear.hpp>

#include <bit>
#include <cmath>

namespace osculate::test {
namespace {

using linear::Kind;

linear::Impact<Vec3> first_touch_of(const linear::Case& asked, Method method = Method::automatic) {
  linear::Impact<Vec3> impact;
  if (asked.kind == Kind::vertex_face) {
    linear::time_of_impact(std::array{asked.vertex_face()}, {&impact, 1}, asked.settings, {method});
  } else {
    linear::time_of_impact(std::array{asked.edge_edge()}, {&impact, 1}, asked.settings, {method});
  }
  return impact;
}

Kind draw_kind() { return draw_int(0, 1) == 0 ? Kind::vertex_face : Kind::edge_edge; }

linear::Case moved_until(linear::Case asked, double t) {
  for (linear::Path<Vec3>& path : asked.vertices) path.end = position_at(path, t);
  return asked;
}

/// From the first primitive's point with those weights to the second's.
Vec3 way_between(const linear::Case& asked, const std::array<double, 4>& weights, double t) {
  Vec3 way;
  for (int i = 0; i < 4; ++i) {
    const bool is_first = i == 0 || (i == 1 && asked.kind == Kind::edge_edge);
    way = way + (is_first ? -weights[i] : weights[i]) * position_at(asked.vertices[i], t);
  }
  return way;
}

/// The filter and the exact stage agree, and a hit keeps its promises.
linear::Impact<Vec3> checked_touch(const linear::Case& asked) {
  const linear::Impact<Vec3> got = first_touch_of(asked);
  const linear::Impact<Vec3> exact = first_touch_of(asked, Method::spectral);
  RC_ASSERT(name(got.status) == name(exact.status));
  if (got.status != Status::hit) return got;
  RC_ASSERT(got.t.lo <= exact.t.lo && exact.t.hi <= got.t.hi);
  RC_ASSERT(got.t.hi - got.t.lo <= asked.settings.tolerance || got.t.hi == std::nextafter(got.t.lo, 1));
  RC_ASSERT(got.t_safe <= got.t.lo && std::abs(dot(got.normal, got.normal) - 1) < 1e-12);
  if (got.t_safe > 0)
    RC_ASSERT(first_touch_of(moved_until(asked, got.t_safe), Method::spectral).status == Status::miss);

  double size = 0;
  for (const auto& [start, end] : asked.vertices)
    size += std::hypot(start.x, start.y, start.z) + std::hypot(end.x, end.y, end.z);
  const Vec3 way = way_between(asked, got.weights, got.t.lo);
  RC_ASSERT(std::hypot(way.x, way.y, way.z) <= asked.settings.separation + 1e-8 * size);
  RC_ASSERT(std::ranges::min(got.weights) >= 0);
  // Where the primitives are well apart, the normal is the way between them.
  if (const double length = std::hypot(way.x, way.y, way.z); length > 1e-3 * size)
    RC_ASSERT(dot(way, got.normal) > 0.999 * length);
  return got;
}

linear::Case draw_known_case() {
  linear::Case asked = *linear::cases({.kind = draw_kind(), .separated = draw_int(0, 3) == 0});
  if (draw_int(0, 3) == 0) asked.settings.tolerance = 0;
  return asked;
}

/// Small whole numbers make every degeneracy common.
linear::Case draw_on_a_lattice() {
  linear::Case asked{.kind = draw_kind(), .settings = {.separation = draw_int(0, 1) * 0.5 * draw_int(1, 2)}};
  const int depth = draw_int(0, 2);
  for (linear::Path<Vec3>& path : asked.vertices) {
    for (Vec3* at : {&path.start, &path.end})
      *at = {1.0 * draw_int(-2, 2), 1.0 * draw_int(-2, 2), 1.0 * draw_int(-depth, depth)};
  }
  return asked;
}

TEST(Straight, KnownCasesAreAnswered) {
  EXPECT_TRUE(rc::check([] {
    const linear::Case asked = draw_known_case();
    const linear::Impact<Vec3> got = checked_touch(asked);
    RC_ASSERT(name(got.status) == name(asked.status));
    RC_ASSERT(got.status == Status::miss || (got.t.lo <= asked.t && asked.t <= got.t.hi));
  }));
}

TEST(Straight, TheFilterIsRightOneUlpFromADegeneracy) {
  EXPECT_TRUE(rc::check([] {
    linear::Case asked = draw_int(0, 1) == 0 ? draw_known_case() : draw_on_a_lattice();
    // Scaling by a number with many bits rounds every coordinate.
    const double scale = 1 / (1 + draw_int(1, 1000) / 997.0);
    for (linear::Path<Vec3>& path : asked.vertices) path = {scale * path.start, scale * path.end};
    asked.settings.separation *= scale;
    checked_touch(asked);
  }));
}

TEST(Straight, NoSampleTouchesBeforeTheAnswer) {
  EXPECT_TRUE(rc::check([] {
    const linear::Case asked = draw_on_a_lattice();
    const linear::Impact<Vec3> got = checked_touch(asked);
    // These samples have no rounding.
    for (int k = 0; k < 9 * 25; ++k) {
      const std::array<int, 3> step{k / 25, k % 25 / 5, k % 5};
      const double t = step[0] / 8.0;
      const double u = step[1] / 4.0;
      const double v = step[2] / 4.0;
      if (asked.kind == Kind::vertex_face && u + v > 1) continue;
      const Vec3 way = way_between(
          asked,
          asked.kind == Kind::vertex_face ? std::array{1.0, 1 - u - v, u, v} : std::array{1 - u, u, 1 - v, v},
          t);
      if (dot(way, way) <= asked.settings.separation * asked.settings.separation)
        RC_ASSERT(got.status == Status::hit && got.t.lo <= t);
    }
  }));
}

TEST(Straight, TheStatusIsTheSameBackwardsAndWithAxesTurned) {
  EXPECT_TRUE(rc::check([] {
    const linear::Case asked = draw_on_a_lattice();
    linear::Case turned = asked;
    const auto turn = [](Vec3 at) { return Vec3{at.y, -at.z, at.x}; };
    for (linear::Path<Vec3>& path : turned.vertices) path = {turn(path.end), turn(path.start)};
    std::swap(turned.vertices[2], turned.vertices[3]);
    RC_ASSERT(first_touch_of(turned).status == first_touch_of(asked).status);
  }));
}

TEST(Straight, APointAndASegmentTouchAsAVertexAndACollapsedFaceDo) {
  EXPECT_TRUE(rc::check([] {
    linear::Case asked = draw_on_a_lattice();
    asked.kind = Kind::vertex_face;
    asked.vertices[3] = asked.vertices[2];
    std::array<linear::Path<Vec2>, 3> flat;
    for (linear::Path<Vec3>& path : asked.vertices) path.start.z = path.end.z = 0;
    for (int i = 0; i < 3; ++i)
      flat[i] = {{asked.vertices[i].start.x, asked.vertices[i].start.y},
                 {asked.vertices[i].end.x, asked.vertices[i].end.y}};
    const linear::Impact<Vec2> got =
        time_of_impact(std::bit_cast<linear::PointSegment>(flat), asked.settings);
    const linear::Impact<Vec3> want = first_touch_of(asked, Method::spectral);
    RC_ASSERT(got.status == want.status && got.t.lo <= want.t.lo && want.t.hi <= got.t.hi);
    RC_ASSERT(got.status == Status::miss || std::abs(dot(got.normal, got.normal) - 1) < 1e-12);
  }));
}

}  // namespace
}  // namespace osculate::test
