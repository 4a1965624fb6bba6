// Holds the filter in space against the spectral method, on an engine's kinds of query and on ones that are a
// hair from being degenerate.

#include "generators.hpp"

#include "ccd/rigid3d/advance/filter.hpp"
#include "ccd/rigid3d/advance/hill_climbing.hpp"
#include "ccd/rigid3d/motion/kinematics.hpp"
#include "ccd/rigid3d/shape/shape_data.hpp"

#include <osculate/budget.hpp>

#include <gtest/gtest.h>

#include <cmath>
#include <iomanip>
#include <numbers>
#include <random>

namespace osculate::space::filter_test {
namespace {

using namespace detail::rigid3d;
using test::draw_int;
using test::draw_real;

bool chance(int one_in) { return draw_int(1, one_in) == 1; }
double draw_between(double lo, double hi) { return (lo + hi) / 2 + draw_real((hi - lo) / 2); }
/// Of either sign, and of any size from 1 down to 2⁻⁶⁰.
double draw_tiny() { return std::ldexp(draw_real(1), -draw_int(0, 60)); }
Vec3 draw_vector(double most) { return {draw_real(most), draw_real(most), draw_real(most)}; }
Quaternion draw_orientation() { return {draw_between(0.1, 1), draw_real(1), draw_real(1), draw_real(1)}; }

/// Points on an ellipsoid. They come from one seed, since a property's own draws are slow.
std::vector<Vec3> draw_ellipsoid(int count) {
  const Vec3 size{draw_between(0.3, 1), draw_between(0.2, 0.8), draw_between(0.05, 0.8)};
  std::mt19937 random(draw_int(0, 1 << 30));
  const auto next = [&] { return static_cast<double>(random()) / 0x1p31 - 1; };
  std::vector<Vec3> points(count);
  for (Vec3& point : points) {
    const Vec3 way = unit({next(), next(), next()});
    point = {size.x * way.x, size.y * way.y, size.z * way.z};
  }
  return points;
}

/// A prism whose caps are regular polygons, or one such polygon if it has no height.
std::vector<Vec3> prism(int sides, double half_height) {
  std::vector<Vec3> points;
  for (int k = 0; k < sides; ++k) {
    const double angle = 2 * std::numbers::pi * k / sides;
    for (const double z : {-half_height, half_height})
      points.push_back({0.6 * std::cos(angle), 0.6 * std::sin(angle), z});
  }
  return points;
}

Part draw_part() {
  const double radius = chance(3) ? draw_between(0.01, 0.4) : 0;
  switch (draw_int(0, 5)) {
    case 0:
      return {box_vertices({draw_between(0.3, 1), draw_between(0.2, 0.8), draw_between(0.05, 0.8)}), radius};
    case 1: return {prism(draw_int(3, 9), chance(2) ? 0 : 0.3), radius};
    case 2: return {draw_ellipsoid(draw_int(1, 2)), chance(8) ? 0 : draw_between(0.1, 0.6)};
    default: return {draw_ellipsoid(draw_int(3, 18)), radius};
  }
}

Shape draw_convex() { return Shape({draw_part()}); }

Shape draw_compound() {
  std::vector<Part> parts(draw_int(2, 4));
  for (Part& part : parts) {
    part = draw_part();
    const Vec3 shift = draw_vector(0.5);
    for (Vec3& vertex : part.vertices) vertex = 0.5 * vertex + shift;
  }
  return Shape(std::move(parts));
}

Motion draw_tumbling(double spin) {
  return {.position = draw_vector(5),
          .velocity = draw_vector(1),
          .acceleration = chance(3) ? draw_vector(4) : Vec3{},
          .orientation = draw_orientation(),
          .angular_velocity = chance(6) ? Vec3{} : draw_vector(spin),
          .centre = chance(4) ? draw_vector(0.3) : Vec3{}};
}

/// Body b starts at that distance from a, and is aimed near it.
Query draw_throw(Shape a, Shape b, double distance) {
  const double spin = chance(3) ? 7 : 0.5;
  Query query{{std::move(a), draw_tumbling(spin)},
              {std::move(b), draw_tumbling(spin)},
              {.first = chance(2) ? First::contact : First::penetration, .separation = chance(6) ? 0.05 : 0}};
  const Vec3 heading = unit(draw_vector(1));
  query.b.motion.position = query.a.motion.position + distance * heading;
  query.b.motion.velocity = query.a.motion.velocity + draw_between(0.5, 4) * (draw_vector(0.4) - heading);
  return query;
}

Query draw_convex_throw() { return draw_throw(draw_convex(), draw_convex(), draw_between(1.5, 2.6)); }

/// A box of half-extent 1 stands still in some pose. The centre of b passes `target` at t = 1/2. The target
/// and b's motion are given in the box's frame.
Query draw_aimed(Shape b, Vec3 target, Vec3 velocity, Vec3 acceleration = {}) {
  const Quaternion orientation = chance(3) ? Quaternion{} : draw_orientation();
  const auto turned = [&](Vec3 v) { return rotated(v, normalised(orientation)); };
  return {{Shape::box({1, 1, 1}), {.orientation = orientation}},
          {std::move(b),
           {.position = turned(target - 0.5 * velocity + 0.125 * acceleration),
            .velocity = turned(velocity - 0.5 * acceleration),
            .acceleration = turned(acceleration),
            .orientation = orientation}}};
}

std::ostream& operator<<(std::ostream& out, Vec3 v) {
  return out << '[' << v.x << ',' << v.y << ',' << v.z << ']';
}

std::ostream& operator<<(std::ostream& out, const Body& body) {
  const char* comma = R"({"parts":[)";
  for (const Part& part : body.shape.parts()) {
    out << std::exchange(comma, ",") << R"({"radius":)" << part.radius;
    if (part.half_space)
      out << R"(,"half_space":{"normal":)" << part.half_space->normal << R"(,"offset":)"
          << part.half_space->offset << '}';
    const char* before = R"(,"vertices":[)";
    for (const Vec3 vertex : part.vertices) out << std::exchange(before, ",") << vertex;
    before = R"(],"triangles":[)";
    for (const auto [a, b, c] : part.triangles)
      out << std::exchange(before, ",") << '[' << a << ',' << b << ',' << c << ']';
    out << (part.half_space ? "}" : part.solid == false ? R"(],"solid":false})" : "]}");
  }
  const auto& [position, velocity, acceleration, q, spin, centre] = body.motion;
  return out << R"(],"position":)" << position << R"(,"velocity":)" << velocity << R"(,"acceleration":)"
             << acceleration << R"(,"orientation":[)" << q.w << ',' << q.x << ',' << q.y << ',' << q.z
             << R"(],"angular_velocity":)" << spin << R"(,"centre":)" << centre << '}';
}

/// Logs a query as `osculate toi` reads it, in case the property fails.
void log(const Query& query) {
  const Settings& settings = query.settings;
  RC_LOG() << std::setprecision(17) << R"({"a":)" << query.a << R"(,"b":)" << query.b << R"(,"window":[)"
           << settings.window.lo << ',' << settings.window.hi << R"(],"first":")"
           << (settings.first == First::contact ? "contact" : "penetration") << R"(","separation":)"
           << settings.separation << R"(,"slop":)" << settings.slop << "}\n";
}

void log(const Impact& impact) {
  RC_LOG() << name(impact.stage) << ": " << name(impact.status) << ' ' << name(impact.features) << " from "
           << impact.t.lo << " to " << impact.t.hi << " at " << impact.point << " along " << impact.normal
           << " depth " << impact.depth << ' ' << impact.message << '\n';
}

/// What the filter says of a query: an answer, or the time up to which there is no impact.
struct Filtered {
  Impact impact;
  std::optional<double> clear_until;
};

/// By each of the filter's three ways of running.
std::array<Filtered, 3> filter(const Query& query) {
  std::array<Filtered, 3> all;
  all[0].clear_until = run_filter(query.a, query.b, query.settings, all[0].impact);
  all[1].clear_until = run_filter_portably(query.a, query.b, query.settings, all[1].impact);
  run_filter_across_lanes({&query, 1}, {&all[2].impact, 1},
                          [&](std::size_t, double t) { all[2].clear_until = t; });
  return all;
}

void assert_safe(const Query& query, const Impact& hit) {
  const double t = hit.t_safe;
  RC_ASSERT(query.settings.window.lo <= t);
  RC_ASSERT(t <= hit.t.lo);
  if (hit.t.hi == query.settings.window.lo) return;
  Query still = query;
  const double margin = pose_error(query.a, t) + pose_error(query.b, t);
  if (query.settings.slop > 0) {
    still.settings.window.hi = t;
    still.settings.slop -= margin;
  } else {
    still.settings = {.window = {t, t}, .separation = query.settings.separation + margin};
  }
  RC_ASSERT(time_of_impact(still, Method::spectral).status == Status::miss);
}

void assert_same_hit(const Query& query, const Impact& fast, const Impact& slow, double size) {
  const Interval window = query.settings.window;
  RC_ASSERT(window.lo < fast.t.lo || (fast.t.hi == window.lo && slow.t.hi == window.lo));
  RC_ASSERT(fast.t.hi <= window.hi);
  RC_ASSERT(fast.t.hi - fast.t.lo <= query.settings.tolerance.value_or(1e-9 * (window.hi - window.lo)));
  RC_ASSERT(fast.t.lo <= slow.t.hi);
  RC_ASSERT(slow.t.lo <= fast.t.hi);
  RC_ASSERT(fast.features == slow.features);
  RC_ASSERT(std::tie(fast.before, fast.after, fast.transition, fast.order, fast.sign) ==
            std::tie(slow.before, slow.after, slow.transition, slow.order, slow.sign));
  RC_ASSERT(fast.contacts.size() == slow.contacts.size());
  const auto assert_same_place = [size](const auto& x, const auto& y) {
    RC_ASSERT(length(x.normal - y.normal) < 1e-7);
    RC_ASSERT(length(x.point - y.point) < 1e-7 * size + 1e-14 * length(y.point));
  };
  assert_same_place(fast, slow);
  for (std::size_t i = 0; i < slow.contacts.size(); ++i) {
    RC_ASSERT(fast.contacts[i].a == slow.contacts[i].a);
    RC_ASSERT(fast.contacts[i].b == slow.contacts[i].b);
    assert_same_place(fast.contacts[i], slow.contacts[i]);
  }
}

void assert_same_overlap(const Impact& fast, const Impact& slow, double size) {
  RC_ASSERT(std::abs(fast.depth - slow.depth) <= std::min(1e-11 * size, 1e-6 * slow.depth));
  RC_ASSERT(length(fast.normal - slow.normal) < 1e-7);
  RC_ASSERT(fast.t_safe == slow.t_safe);
}

/// The spectral method can take seconds for spins that differ by a hair. So a test of those judges only the
/// queries that the filter answers.
enum class Judged : std::uint8_t { all, answered };

/// Checks the drawn queries, whose bodies are about `size` across. The filter must settle at least that
/// share.
void check_filter(double share, const std::function<Query()>& draw, int divisor = 2, double size = 1,
                  Judged judged = Judged::all) {
  int all = 0;
  int settled = 0;
  EXPECT_TRUE(test::check_fewer(divisor, [&] {
    const Query query = draw();
    const std::array<Filtered, 3> results = filter(query);
    all += 3;
    const auto is_left = [](const Filtered& result) { return result.clear_until.has_value(); };
    if (judged == Judged::answered && std::ranges::all_of(results, is_left)) return;
    // The narrowest bracket shows the most.
    Query narrow = query;
    narrow.settings.tolerance = 0;
    const Impact slow = time_of_impact(narrow, Method::spectral);
    log(query);
    log(slow);
    RC_ASSERT(slow.status != Status::error);
    std::optional<double> safe_time;
    for (const auto& [fast, clear_until] : results) {
      if (clear_until) {
        RC_ASSERT(*clear_until == query.settings.window.lo || slow.status == Status::miss ||
                  (slow.status == Status::hit && *clear_until < slow.t.hi));
        continue;
      }
      ++settled;
      log(fast);
      RC_ASSERT(fast.status == slow.status);
      if (fast.status == Status::overlap) assert_same_overlap(fast, slow, size);
      if (fast.status != Status::hit) continue;
      assert_same_hit(query, fast, slow, size);
      if (std::exchange(safe_time, fast.t_safe) != fast.t_safe) assert_safe(query, fast);
    }
  }));
  EXPECT_GE(settled, share * all);
  testing::Test::RecordProperty("percent_settled", 100 * settled / std::max(all, 1));
}

void check_answers(double share, const std::function<Query()>& draw, int divisor = 2) {
  check_filter(share, draw, divisor, 1, Judged::answered);
}

TEST(SpaceFilter, ConvexShapes) { check_filter(0.9, draw_convex_throw, 1); }

TEST(SpaceFilter, LargeHulls) {
  check_filter(
      0.9,
      [] {
        const Shape large =
            Shape::hull(chance(2) ? draw_ellipsoid(draw_int(60, 400)) : prism(draw_int(30, 150), 0.4));
        return chance(2) ? draw_throw(large, draw_convex(), 2.5) : draw_throw(draw_convex(), large, 2.5);
      },
      20);
}

TEST(SpaceFilter, HalfSpaces) {
  check_filter(0.8, [] {
    Query query = draw_throw({}, draw_convex(), 2.5);
    const Vec3 up = query.b.motion.position - query.a.motion.position;
    query.a.shape = Shape({Part{.radius = chance(4) ? 0.1 : 0, .half_space = HalfSpace{up, draw_real(1)}}});
    query.a.motion.orientation = {1, draw_real(0.1), draw_real(0.1), 0};
    if (chance(2)) std::swap(query.a, query.b);
    return query;
  });
}

// In each of these, one term of the bound on the third derivative stands alone.
TEST(SpaceFilter, AHalfSpaceThatSweepsOverABall) {
  check_filter(0.9, [] {
    return Query{{Shape::half_space({0, 0, 1}, draw_between(3.8, 3.9)), {.angular_velocity = draw_vector(3)}},
                 {Shape::sphere({}, 0.1), {.position = {draw_real(1), draw_real(1), 4}}}};
  });
}

TEST(SpaceFilter, BodiesThatAlmostTurnTogether) {
  check_filter(0.9, [] {
    const Vec3 spin = draw_vector(8);
    return Query{
        {Shape::half_space({0, 0, 1}, 0), {.angular_velocity = spin}},
        {Shape::point({1, 0, draw_between(1e-4, 1e-3)}), {.angular_velocity = spin + draw_vector(0.01)}}};
  });
}

TEST(SpaceFilter, SeveralParts) {
  check_filter(
      0.85, [] { return draw_throw(draw_compound(), chance(2) ? draw_compound() : draw_convex(), 2.5); }, 4);
}

TEST(SpaceFilter, PartsThatArriveTogether) {
  check_filter(0.1, [] {
    const Shape pair({Part{{{0.5, 0, 0}}, 0.25}, Part{{{-0.5, 0, draw_tiny() / 1024}}, 0.25}});
    return draw_aimed(pair, {0, 0, 1.25}, {0, 0, -1});
  });
}

TEST(SpaceFilter, APartThatHoversWhileAnotherIsHit) {
  check_filter(0.1, [] {
    const Shape ground({Part{.half_space = HalfSpace{}}, Part{{{0, 0, 0.5}}, 0.5}});
    const Vec3 far{0x1p30, 0, 0};
    return Query{{ground, {.position = far}},
                 {Shape::sphere({}, 0.5),
                  {.position = far + Vec3{2, 0, 0.5 + std::abs(draw_tiny())}, .velocity = {-3, 0, 0}}}};
  });
}

TEST(SpaceFilter, BodiesThatStartNearOrInside) {
  check_filter(0.9, [] { return draw_throw(draw_convex(), draw_convex(), draw_between(0, 1.5)); });
}

TEST(SpaceFilter, FarFromTheOrigin) {
  check_filter(0.85, [] {
    Query query = draw_convex_throw();
    const Vec3 far = draw_vector(std::ldexp(1, draw_int(10, 30)));
    for (Body* body : {&query.a, &query.b}) body->motion.position = body->motion.position + far;
    return query;
  });
}

TEST(SpaceFilter, OtherWindowsAndTolerances) {
  check_filter(0.6, [] {
    Query query = draw_convex_throw();
    const double start = draw_real(std::ldexp(1, draw_int(0, 8)));
    const double rate = std::ldexp(1, draw_int(-4, 4));
    for (Motion* motion : {&query.a.motion, &query.b.motion}) {
      motion->velocity = rate * motion->velocity;
      motion->angular_velocity = rate * motion->angular_velocity;
      motion->acceleration = {};
      motion->position = motion->position - start * motion->velocity;
    }
    query.settings.window = {start, chance(8) ? start : start + 1 / rate};
    if (chance(3)) query.settings.tolerance = std::abs(draw_tiny());
    return query;
  });
}

TEST(SpaceFilter, OtherSizes) {
  for (const double size : {1e-20, 1e20}) {
    check_filter(
        0.85,
        [size] {
          Query query = draw_convex_throw();
          for (Body* body : {&query.a, &query.b}) {
            Part part = body->shape.parts()[0];
            for (Vec3& vertex : part.vertices) vertex = size * vertex;
            body->shape = Shape::hull(part.vertices, size * part.radius);
            Motion& motion = body->motion;
            for (Vec3* v : {&motion.position, &motion.velocity, &motion.acceleration, &motion.centre})
              *v = size * *v;
          }
          query.settings.separation *= size;
          return query;
        },
        10, size);
  }
}

/// A grid of squares, each cut in two. `at` places the corners. Equal corners are merged, so a grid can
/// close.
Part grid_mesh(std::uint32_t rows, std::uint32_t columns,
               const std::function<Vec3(std::uint32_t, std::uint32_t)>& at) {
  Part mesh;
  for (std::uint32_t i = 0; i <= rows; ++i) {
    for (std::uint32_t j = 0; j <= columns; ++j) {
      const auto here = static_cast<std::uint32_t>(mesh.vertices.size());
      mesh.vertices.push_back(at(i, j));
      if (i == rows || j == columns) continue;
      mesh.triangles.push_back({here, here + 1, here + columns + 2});
      mesh.triangles.push_back({here, here + columns + 1, here + columns + 2});
    }
  }
  return mesh;
}

Vec3 on_circle(std::uint32_t i, std::uint32_t count) {
  const double angle = 2 * std::numbers::pi * (i % count) / count;
  return {std::cos(angle), std::sin(angle), 0};
}

/// It is convex but for rounding, and has triangles without an area at its poles.
Part globe_mesh(std::uint32_t rows, Vec3 size) {
  return grid_mesh(rows, 2 * rows, [&](std::uint32_t i, std::uint32_t j) {
    const Vec3 latitude = on_circle(i, 2 * rows);
    const Vec3 way = (i == rows ? 0 : latitude.y) * on_circle(j, 2 * rows);
    return Vec3{size.x * way.x, size.y * way.y, size.z * latitude.x};
  });
}

Part cube_mesh(double half) {
  Part cube{box_vertices({half, half, half})};
  for (const auto [a, b, c, d] : std::array<std::array<std::uint32_t, 4>, 6>{
           {{0, 1, 3, 2}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 3, 7, 5}}})
    cube.triangles.insert(cube.triangles.end(), {{a, b, c}, {a, c, d}});
  return cube;
}

Part draw_mesh_part() {
  const double height = draw_real(0.4);
  const auto ring = [](std::uint32_t i, std::uint32_t j) {
    return (0.7 + 0.25 * on_circle(j, 3).x) * on_circle(i, 4) + Vec3{0, 0, 0.25 * on_circle(j, 3).y};
  };
  const auto hills = [height](std::uint32_t i, std::uint32_t j) {
    return Vec3{0.5 * i - 0.75, 0.5 * j - 0.75, height * std::sin(2.0 * i + j * j)};
  };
  const int kind = draw_int(0, 3);
  Part mesh = kind == 0   ? cube_mesh(0.5)
              : kind == 1 ? grid_mesh(4, 3, ring)
              : kind == 2 ? grid_mesh(3, 3, hills)
                          : globe_mesh(3, {0.9, 0.6, 0.4});
  if (chance(5)) mesh.solid = false;
  if (chance(5)) mesh.radius = draw_between(0.01, 0.2);
  return mesh;
}

Shape draw_mesh() { return Shape({draw_mesh_part()}); }

/// Either body is a mesh, and the other is any shape.
Query draw_mesh_throw(double distance) {
  const int kind = draw_int(0, 7);
  const Shape other = kind == 0   ? Shape::half_space(draw_vector(1), -1)
                      : kind == 1 ? Shape::hull(draw_ellipsoid(draw_int(1, 2)))
                      : kind == 2 ? Shape({draw_part(), draw_mesh_part()})
                      : kind <= 4 ? draw_convex()
                                  : draw_mesh();
  return chance(2) ? draw_throw(draw_mesh(), other, distance) : draw_throw(other, draw_mesh(), distance);
}

TEST(MeshFilter, MeshesAgainstEveryShape) {
  check_filter(0.8, [] { return draw_mesh_throw(2.2); });
}

TEST(MeshFilter, ShapesOfManyParts) {
  const auto draw_cluster = [] {
    std::vector<Part> parts(5);
    for (Part& part : parts) {
      part = draw_part();
      const Vec3 shift = draw_vector(0.6);
      for (Vec3& vertex : part.vertices) vertex = 0.3 * vertex + shift;
    }
    return Shape(std::move(parts));
  };
  check_filter(
      0.85, [&] { return draw_throw(draw_cluster(), draw_cluster(), 2.5); }, 6);
}

TEST(MeshFilter, BodiesInsideAMeshOrItsCavity) {
  check_filter(
      0.3,
      [] {
        Part walls = cube_mesh(8);
        if (chance(2)) {
          const Part cavity = cube_mesh(3);
          walls.vertices.insert(walls.vertices.end(), cavity.vertices.begin(), cavity.vertices.end());
          for (const auto [a, b, c] : cavity.triangles) walls.triangles.push_back({a + 8, b + 8, c + 8});
        }
        if (chance(3)) walls.solid = false;
        return draw_throw(Shape({walls}), chance(2) ? Shape({cube_mesh(0.5)}) : Shape::sphere({}, 0.3), 1);
      },
      6);
}

TEST(MeshFilter, FarFromTheOrigin) {
  check_filter(
      0.75,
      [] {
        Query query = draw_mesh_throw(2.2);
        const Vec3 far = draw_vector(std::ldexp(1, draw_int(10, 30)));
        for (Body* body : {&query.a, &query.b}) body->motion.position = body->motion.position + far;
        return query;
      },
      6);
}

TEST(MeshFilter, ContactsAHairFromAnInnerEdge) {
  check_filter(0.03, [] {
    const double radius = chance(2) ? 0 : 0.25;
    const double x = draw_real(0.9);
    Query query = draw_aimed(Shape::hull({{}, {0.2, 0.1, 1}}, radius),
                             {x, x + draw_tiny() / 1024, 1 + radius}, {draw_real(1), draw_real(1), -1});
    query.a.shape = Shape({cube_mesh(1)});
    return query;
  });
}

// The lowest vertex of the tent is shared by a steep triangle and by one that is a hair from level.
TEST(MeshFilter, NeighboursThatAreAHairFromTouching) {
  check_filter(0.1, [] {
    const Shape tent =
        Shape::mesh({{}, {0.1, 0, 0.3}, {0, 0.1, 0.3}, {-0.2, 0, draw_tiny() / 1024}, {0, -0.2, 0.1}},
                    {{0, 1, 2}, {0, 3, 4}});
    return draw_aimed(tent, {draw_real(0.5), draw_real(0.5), 1}, {draw_real(1), 0, -1});
  });
}

TEST(MeshFilter, TrianglesThatArriveTogether) {
  check_filter(0.1, [] {
    const Shape prongs = Shape::mesh(
        {{}, {0.1, 0, 0.3}, {0, 0.1, 0.3}, {-0.2, 0, draw_tiny() / 1024}, {-0.2, 0.1, 0.3}, {-0.1, 0, 0.3}},
        {{0, 1, 2}, {3, 4, 5}});
    return draw_aimed(prongs, {draw_real(0.5), draw_real(0.5), 1}, {draw_real(1), 0, -1});
  });
}

TEST(MeshFilter, StopsALongSearchWhenItIsCancelled) {
  const Shape ball({globe_mesh(12, {1, 1, 1})});
  const Body spinning{ball, {.angular_velocity = {0, 0, 20}}};
  const Body bowl{Shape::mesh(globe_mesh(12, {1.1, 1.1, 1.1}).vertices, ball.parts()[0].triangles, false)};
  Impact impact;
  EXPECT_FALSE(run_filter(spinning, bowl, {.window = {0, 0.01}}, impact));
  const std::atomic<bool> cancel = true;
  const BudgetScope scope({.cancel = &cancel});
  EXPECT_TRUE(run_filter(spinning, bowl, {.window = {0, 0.01}}, impact));
}

// The hull goes to the filter for convex shapes, so these meshes can be too fine for the exact stages.
TEST(MeshFilter, AFineConvexMeshIsHitWhenItsHullIs) {
  const Part globe = globe_mesh(12, {1, 0.5, 0.2});
  const Shape mesh({globe});
  const Shape hull = Shape::hull(globe.vertices);
  EXPECT_TRUE(test::check_fewer(1, [&] {
    Query query = draw_throw(hull, chance(3) ? draw_convex() : hull, 2.6);
    const Impact of_hulls = time_of_impact(query);
    RC_PRE(of_hulls.status != Status::overlap);
    query.a.shape = mesh;
    if (query.b.shape.parts().data() == hull.parts().data()) query.b.shape = mesh;
    Impact of_meshes;
    const std::optional<double> clear_until = run_filter(query.a, query.b, query.settings, of_meshes);
    RC_ASSERT(clear_until || of_meshes.status == of_hulls.status);
    RC_ASSERT(std::abs(clear_until.value_or(of_meshes.t.lo) - of_hulls.t.lo) < 1e-8);
  }));
}

TEST(SpaceFilter, WindowsThatStartOrEndAtAHit) {
  check_filter(0.3, [] {
    Query query = draw_convex_throw();
    query.settings.tolerance = 0;
    const Impact hit = time_of_impact(query);
    query.settings.tolerance.reset();
    Interval& window = query.settings.window;
    if (hit.status == Status::hit)
      (chance(2) ? window.lo : window.hi) = std::clamp(hit.t.lo + draw_tiny() / 1024, 0.0, 1.0);
    return query;
  });
}

TEST(SpaceFilter, ContactsAHairFromAnEdgeOrACorner) {
  check_filter(
      0.1,
      [] {
        const double radius = chance(2) ? 0 : 0.25;
        const Vec3 target{1 + draw_tiny() / 1024, chance(2) ? 1 + draw_tiny() / 1024 : draw_real(0.9),
                          1 + radius};
        const Vec3 velocity{draw_real(2), draw_real(2), -1};
        // A point, the tip of a spike, or the end of a bar that lies across the edge.
        const std::array<std::vector<Vec3>, 3> shapes{
            {{{}}, {{}, {0.2, 0, 1}, {-0.1, 0.2, 1}, {-0.1, -0.2, 1}}, {{}, {1, 0.3, -0.5}}}};
        return draw_aimed(Shape::hull(shapes[draw_int(0, 2)], radius), target, velocity);
      },
      1);
}

TEST(SpaceFilter, BallsAHairFromTheEndOfAnEdgesNormals) {
  check_filter(0.1, [] {
    const Vec3 normal = unit({1, draw_tiny() / 1024, 1});
    return draw_aimed(Shape::sphere({}, 0.5), Vec3{1, 1, 1} + 0.5 * normal, draw_vector(0.5) - normal);
  });
}

TEST(SpaceFilter, LandingsThatAreAHairFromFlat) {
  check_filter(0.1, [] {
    const Shape shape =
        chance(2) ? Shape::box({0.3, 0.2, 0.25}) : Shape::segment({-0.3, 0, 0}, {0.3, 0, 0}, 0.25);
    Query query = draw_aimed(shape, {draw_real(1), draw_real(1), 1.25}, {draw_real(1), 0, -1});
    Quaternion& tilt = query.b.motion.orientation;
    tilt.x += draw_tiny() / 64;
    tilt.y += draw_tiny() / 64;
    return query;
  });
}

TEST(SpaceFilter, TumblingBodiesThatPassThroughFlat) {
  check_filter(0.1, [] {
    const Vec3 spin = draw_vector(1);
    const double start = -0.25;
    return Query{
        {Shape::box({1, 1, 1})},
        {Shape::box({0.3, 0.2, 0.25}),
         {.position = {0, 0, 1.25 + draw_tiny() / 1024}, .velocity = {0, 0, -2}, .angular_velocity = spin}},
        {.window = {start, start + 1}}};
  });
}

TEST(SpaceFilter, GrazesAndShallowDips) {
  check_filter(0.2, [] {
    const double radius = chance(2) ? 0 : 0.25;
    const Vec3 lowest{draw_real(0.5), draw_real(0.5), 1 + radius + draw_tiny() / 16};
    if (chance(2))
      return draw_aimed(Shape::sphere({}, radius), lowest, {draw_real(1), 0, 0}, {0, 0, draw_between(1, 9)});
    // The tip of a turning arm.
    Query query = draw_aimed(Shape::sphere({0, 0, -0.5}, radius), lowest + Vec3{0, 0, 0.5}, {});
    query.b.motion.angular_velocity =
        rotated({draw_between(1, 6), 0, 0}, normalised(query.a.motion.orientation));
    query.settings.window = {-draw_between(0.1, 0.5), 0.5};
    return query;
  });
}

TEST(SpaceFilter, BallsThatAlmostMeet) {
  check_filter(0.1, [] {
    Query query = draw_aimed(Shape::sphere({}, 0.5), {0, 0, 1 + draw_tiny()},
                             {std::ldexp(draw_between(1, 2), draw_int(0, 32)), 0, 0});
    query.a.shape = Shape::sphere({}, 0.5);
    return query;
  });
}

Query with_slop(Query query, double slop) {
  query.settings.first = First::penetration;
  query.settings.slop = slop;
  return query;
}

TEST(SpaceFilter, SlopsFromOutsideAndInside) {
  check_filter(0.8, [] {
    Query query = draw_throw(draw_convex(), draw_convex(), draw_between(0.8, 2));
    if (chance(4)) query.b.shape = Shape::half_space(draw_vector(1) + Vec3{0, 0, 2}, -1);
    return with_slop(query, chance(2) ? draw_between(0.01, 0.2) : 1e-4);
  });
}

TEST(SpaceFilter, SlidingWithASlop) {
  check_filter(0.55, [] {
    const double slop = 1e-3;
    const std::array shapes{Shape::box({0.3, 0.2, 0.25}), Shape::sphere({}, 0.25),
                            Shape::segment({-0.3, 0, 0}, {0.3, 0, 0}, 0.25)};
    // It sinks by up to about the slop, from a start that is just inside or outside.
    const double sinking = slop * (chance(2) ? draw_real(1) : 1 + draw_tiny());
    const double start = chance(3) ? 0 : slop * draw_between(-3, 1);
    Query query =
        draw_aimed(shapes[draw_int(0, 2)], {draw_real(0.4), draw_real(0.4), 1.25 + start - sinking / 2},
                   {draw_real(0.5), draw_real(0.5), -sinking});
    if (chance(4)) query.a.shape = Shape::half_space({0, 0, 1}, 1);
    if (chance(2)) std::swap(query.a, query.b);
    return with_slop(query, slop);
  });
}

/// A multiple of 1/8, so that corners and edges often line up.
double draw_eighths(int lo, int hi) { return draw_int(lo, hi) / 8.0; }

/// A shape whose highest and lowest features are level, at z = 1/4 and z = -1/4 with its radius.
Shape draw_slab() {
  const double radius = chance(3) ? 0.125 : 0;
  const double half = draw_eighths(2, 4);
  switch (draw_int(0, 5)) {
    case 0: return Shape::segment({-half, 0, 0}, {half, 0, 0}, 0.25);
    case 1: return Shape::hull(prism(draw_int(3, 9), 0.25 - radius), radius);
    default: return Shape::box({half, draw_eighths(2, 4), 0.25 - radius}, radius);
  }
}

/// Body b is that far above a at t = 0. Both turn only about the z axis.
Query draw_stack(double gap) {
  Query query{{draw_slab()}, {draw_slab()}, {.first = chance(2) ? First::contact : First::penetration}};
  if (chance(4)) query.b.shape = query.a.shape;
  if (chance(6)) query.a.shape = Shape::half_space({0, 0, 1}, 0.25);
  Motion& a = query.a.motion;
  Motion& b = query.b.motion;
  for (Motion* motion : {&a, &b}) {
    if (chance(3)) motion->orientation = {draw_between(0.1, 1), 0, 0, draw_real(1)};
    if (chance(5)) motion->angular_velocity.z = draw_real(2);
    if (chance(5)) motion->centre = {draw_eighths(-1, 1), 0, draw_eighths(-1, 1)};
  }
  if (chance(3)) b = a;
  a.position.z = a.centre.z;
  b.position.z = b.centre.z + 0.5 + gap;
  if (chance(2)) b.position = b.position + Vec3{draw_eighths(-3, 3), draw_eighths(-3, 3), 0};
  if (chance(2)) b.velocity = {draw_real(0.3), chance(2) ? 0 : draw_real(0.3), 0};
  return query;
}

Query draw_landing() {
  Query query = draw_stack(draw_between(0.01, 0.5));
  query.b.motion.velocity.z = -draw_between(0.5, 2);
  if (chance(3)) query.b.motion.acceleration.z = -9.81;
  return query;
}

Query in_either_order(Query query) {
  if (chance(2)) std::swap(query.a, query.b);
  return query;
}

/// Changes one number of b's motion by a hair.
Query nudged(Query query) {
  Motion& b = query.b.motion;
  const std::array numbers{&b.orientation.x, &b.orientation.z, &b.angular_velocity.y,
                           &b.position.x,    &b.velocity.y,    &b.acceleration.y,
                           &b.centre.x};
  *numbers[draw_int(0, 6)] += std::ldexp(draw_real(1), -draw_int(36, 54));
  return query;
}

TEST(SpaceFilter, FlatLandings) {
  check_filter(
      0.95, [] { return in_either_order(draw_landing()); }, 1);
}

TEST(SpaceFilter, FlatLandingsOfSheets) {
  check_filter(
      0,
      [] {
        Query query = draw_landing();
        (chance(2) ? query.a : query.b).shape = Shape::hull(prism(draw_int(3, 6), 0), 0.25);
        return in_either_order(query);
      },
      4);
}

TEST(SpaceFilter, LandingsAHairFromLiningUp) {
  check_answers(
      0.1, [] { return in_either_order(nudged(draw_landing())); }, 1);
}

TEST(SpaceFilter, FlatLandingsOfBodiesThatTumbleTogether) {
  check_answers(0.7, [] {
    Query query = draw_aimed(draw_slab(), {draw_real(1), draw_real(1), 1.25}, {draw_real(0.3), 0, -1});
    query.a.motion.angular_velocity = query.b.motion.angular_velocity = draw_vector(0.3);
    return in_either_order(chance(6) ? nudged(query) : query);
  });
}

// Whole numbers give many orientations in which features are parallel, and none of them by a coordinate.
TEST(SpaceFilter, FlatLandingsOnASlope) {
  check_answers(0.8, [] {
    const double w = draw_int(2, 5);
    const Vec3 up{0, -2 * w, w * w - 1};
    const Vec3 along{1, 0, 0};
    const double yaw = chance(2) ? 0 : draw_int(1, 3);
    Query query{{draw_slab(), {.orientation = {w, 1, 0, 0}}},
                {draw_slab(),
                 {.position = unit(up) + draw_vector(0.2),
                  .velocity = -1.5 * unit(up),
                  .orientation = {2 * w, 2, -yaw, w * yaw}}}};
    if (chance(4)) query.a = {Shape::half_space(up, 0)};
    for (Body* body : {&query.a, &query.b})
      body->motion.angular_velocity = draw_int(-1, 1) / 64.0 * (chance(2) ? up : along);
    return in_either_order(chance(4) ? nudged(query) : query);
  });
}

TEST(SpaceFilter, ParallelCapsules) {
  check_answers(0.6, [] {
    const auto capsule = [] { return Shape::segment({-0.5, 0, 0}, {draw_eighths(3, 4), 0, 0}, 0.25); };
    Query query{{capsule()},
                {capsule(), {.position = {draw_eighths(-1, 1), draw_real(0.4), 1}, .velocity = {0, 0, -2}}}};
    if (chance(2)) query.a.motion.orientation = query.b.motion.orientation = {1, draw_real(0.2), 0, 0.125};
    if (chance(3)) query.b.motion.angular_velocity.x = draw_real(3);
    if (chance(4)) query.b.motion.position.x += 0x1p-40;
    return chance(4) ? nudged(query) : query;
  });
}

TEST(SpaceFilter, LandingsOnARimOrEndToEnd) {
  check_answers(0.1, [] {
    const auto shape = [] {
      return chance(2) ? Shape::box({0.5, 0.5, 0.125}, 0.125)
                       : Shape::segment({-0.5, 0, 0}, {0.5, 0, 0}, 0.25);
    };
    const Vec3 position{draw_int(0, 2) / 2.0 + (chance(2) ? 0 : std::ldexp(draw_real(1), -40)),
                        draw_int(0, 2) / 2.0, 1};
    return Query{{shape()}, {shape(), {.position = position, .velocity = {0, 0, -1}}}};
  });
}

TEST(SpaceFilter, UprightBodiesThatStartInTouch) {
  check_filter(
      0.65,
      [] {
        Query query = draw_stack(chance(2) ? 0 : draw_tiny() / 1024);
        if (chance(5)) query.b.shape = Shape::sphere({}, 0.25);
        Motion& b = query.b.motion;
        if (chance(2)) b.velocity.z = draw_eighths(-2, 2);
        if (chance(2)) b.acceleration.z = draw_eighths(-4, 4);
        if (chance(4)) {
          query.settings.window.lo = -0.5;
          b.position.z += 0.5 * b.velocity.z - 0.125 * b.acceleration.z;
        }
        return in_either_order(chance(5) ? with_slop(query, 1.0 / 64) : query);
      },
      1);
}

// The gap along the axis is a hair below zero, but the bodies need not be over each other.
TEST(SpaceFilter, UprightBodiesAtTheRimOfATouch) {
  check_filter(0.1, [] {
    const double radius = chance(2) ? 0 : 0.25;
    const auto hair = [] { return std::ldexp(draw_real(1), -draw_int(18, 52)); };
    const double half = 0.5 - radius;
    return Query{
        {Shape::box({1, 1, 1})},
        {Shape::hull(
             {{0, 0, -half}, {1, 0, -half}, {0, 1, -half - (chance(2) ? 0 : hair() / 1024)}, {0, 0, 1}},
             radius),
         {.position = {chance(2) ? 1 + hair() : 0.5, 0, chance(3) ? 1.5 : 1.5 + hair()}}}};
  });
}

TEST(SpaceFilter, ABallBesideASheet) {
  check_filter(
      0,
      [] {
        return Query{{Shape::hull(prism(4, 0))},
                     {Shape::sphere({}, 0.25), {.position = {0.6 + draw_real(1e-6), 0, 0.25 - 0x1p-40}}}};
      },
      10);
}

TEST(SpaceFilter, ABallOnAFaceThatIsAHairFromLevel) {
  check_filter(
      0.1,
      [] {
        const double dip = chance(2) ? 0 : std::ldexp(1, -draw_int(42, 60));
        return Query{{Shape::hull({{-1, -1, 0}, {1, -1, 0}, {0, 1, -dip}, {0, 0, -1}})},
                     {Shape::sphere({}, 0.25), {.position = {draw_real(0.2), 0, 0.25}}}};
      },
      10);
}

TEST(SpaceFilter, OverlapsOfAlignedShapes) {
  check_filter(0.5, [] {
    const Query query = draw_stack(chance(2) ? -draw_eighths(1, 4) : -draw_between(1e-4, 0.1));
    return in_either_order(chance(3) ? nudged(query) : query);
  });
}

TEST(SpaceFilter, OverlapsThatAreAHairDeep) {
  check_filter(0.05, [] {
    const double depth = std::abs(draw_tiny()) / 16;
    const double radius = chance(2) ? 0 : 0.25;
    Query query =
        draw_aimed(Shape::sphere({}, radius), {draw_real(0.5), draw_real(0.5), 1 + radius - depth}, {});
    if (chance(3)) query.a.shape = Shape::half_space({0, 0, 1}, 1);
    return query;
  });
}

TEST(SpaceFilter, FlatLandingsWithASlop) {
  check_filter(0.9, [] {
    Query query = draw_landing();
    const double slop = chance(2) ? 1e-4 : 0.01;
    if (chance(2)) query.b.motion.position.z = query.b.motion.centre.z + 0.5 - slop * draw_int(0, 2);
    return in_either_order(with_slop(query, slop));
  });
}

// Near an edge, a body that sinks into one face is freed sooner through the next.
TEST(SpaceFilter, SlopsNearAnEdge) {
  check_filter(0.35, [] {
    const double slop = 1.0 / 16;
    const Vec3 target{1 - slop * (chance(2) ? draw_between(0.5, 2) : 1 + draw_tiny() / 1024), 0, 1 - slop};
    return with_slop(draw_aimed(Shape::point({}), target, {draw_real(0.1), 0, -1}), slop);
  });
}

TEST(SpaceFilter, SlopsAsDeepAsAWallIsThick) {
  check_filter(
      0.15,
      [] {
        const double slop = 1.0 / 16;
        const double half = slop * (chance(2) ? draw_between(0.5, 2) : 1 + draw_tiny() / 1024);
        return with_slop({{Shape::box({half, 1, 1})},
                          {Shape::point({}), {.position = {0, 0, 1.5}, .velocity = {0, 0, -1}}}},
                         slop);
      },
      5);
}

// A rod that cuts off a corner has two equally short ways out, so the filter only brackets its starting
// depth.
TEST(SpaceFilter, SlopsFromAnUnclearDepth) {
  check_filter(
      0,
      [] {
        const double inside = 1 - draw_between(0.01, 0.05);
        return with_slop({{Shape::box({1, 1, 1})},
                          {Shape::segment({-0.5, -0.5, 1}, {0.5, 0.5, -1}),
                           {.position = {inside, inside, inside}, .velocity = {-1, -0.5, -1}}}},
                         0.05);
      },
      10);
}

// The caps of a prism with a tiny tilt are plateaus, on which rounding stops a plain climb at random.
TEST(SpaceFilter, ClimbsToTheTopOfAPlateau) {
  EXPECT_TRUE(test::check_fewer(20, [] {
    const Shape shape = Shape::hull(prism(draw_int(20, 100), 1));
    const Polytope& polytope = ShapeData::of(shape).convex_pieces()[0];
    for (int trial = 0; trial < 20; ++trial) {
      const Vec3 direction = Vec3{0, 0, 1} + std::ldexp(1, -draw_int(44, 54)) * draw_vector(1);
      double highest = -1;
      for (const Vec3 vertex : polytope.vertices) highest = std::max(highest, dot(direction, vertex));
      RC_ASSERT(climb_to_top(polytope, direction, draw_int(0, 39)) >= highest - 0x1p-50);
    }
  }));
}

}  // namespace
}  // namespace osculate::space::filter_test
