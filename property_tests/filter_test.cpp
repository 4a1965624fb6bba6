// Holds each kind of answer that the filter gives against the spectral method, on an engine's kinds of query
// and on ones that are a hair from being degenerate.

#include "generators.hpp"

#include "ccd/rigid2d/advance/adapter.hpp"
#include "ccd/rigid2d/advance/step_control.hpp"

#include <osculate/osculate.hpp>

#include <cmath>
#include <numbers>

namespace osculate::detail::scalar {
namespace {

#include "ccd/rigid2d/advance/depth.inl"
#include "ccd/rigid2d/advance/single_query.inl"

/// Chooses any face and any vertex.
struct CarelessSearch : MinkowskiWalk {
  static int lowest_corner(const Hull& hull, Vector way, int near) {
    return test::draw_int(0, 2) == 0 ? test::draw_int(0, hull.count - 1)
                                     : MinkowskiWalk::lowest_corner(hull, way, near);
  }
  static BestFace best_face(const HullPair& pair, Column column) {
    const int owner = test::draw_int(0, 1);
    if (test::draw_int(0, 2) > 0) return MinkowskiWalk::best_face(pair, column);
    return {owner, test::draw_int(0, pair.hull(owner).count - 1), out_of_reach};
  }
};

}  // namespace
}  // namespace osculate::detail::scalar

namespace osculate::test {
namespace {

bool chance(int one_in) { return draw_int(1, one_in) == 1; }
double draw_between(double lo, double hi) { return (lo + hi) / 2 + draw_real((hi - lo) / 2); }
/// Of either sign, and of any size from 1 down to 2⁻⁶⁰.
double draw_tiny() { return std::ldexp(draw_real(1), -draw_int(0, 60)); }

/// Vertices on an ellipse. Every other one is pulled in by up to `dent` of its distance.
Part draw_ring(int count, double dent = 0) {
  const Vec2 size{draw_between(0.3, 1), draw_between(0.05, 1)};
  Part part;
  for (int k = 0; k < count; ++k) {
    const double angle = 2 * std::numbers::pi * (k + draw_real(0.2)) / count;
    const double reach = 1 - k % 2 * dent * draw_between(0.5, 1);
    part.vertices.push_back({reach * size.x * std::cos(angle), reach * size.y * std::sin(angle)});
  }
  if (chance(4)) std::ranges::reverse(part.vertices);
  if (chance(4)) part.radius = draw_between(0, 0.3);
  return part;
}

Shape draw_hull() { return Shape({draw_ring(chance(4) ? draw_int(9, 70) : draw_int(1, 8))}); }

Shape draw_outline() {
  std::vector<Part> parts(chance(3) ? draw_int(2, 14) : 1);
  for (Part& part : parts) {
    part = parts.size() == 1 ? draw_ring(2 * draw_int(3, chance(4) ? 40 : 10), 0.7)
                             : draw_ring(draw_int(1, 8), 0.5);
    const Vec2 shift = parts.size() == 1 ? Vec2{} : Vec2{draw_real(0.9), draw_real(0.9)};
    for (Vec2& vertex : part.vertices) vertex = (parts.size() == 1 ? 1 : 0.3) * vertex + shift;
  }
  return Shape(std::move(parts));
}

/// The bodies start about `distance` apart, and `b` is aimed near `a`.
Query draw_throw(Shape a, Shape b, double distance) {
  const auto motion = [] {
    return Motion{.acceleration = chance(3) ? Vec2{draw_real(9), draw_real(9)} : Vec2{},
                  .angle = draw_real(4),
                  .angular_velocity = chance(5) ? 0 : draw_real(chance(2) ? 14 : 1),
                  .centre = chance(4) ? Vec2{draw_real(0.5), draw_real(0.5)} : Vec2{}};
  };
  Query query{{chance(12) ? Shape::half_plane({0, 0}, {0.2, 1}) : std::move(a), motion()},
              {std::move(b), motion()}};
  query.b.motion.position = {distance, draw_real(0.3)};
  query.b.motion.velocity = {-draw_between(0.5, 4), draw_real(1.5)};
  query.settings.separation = chance(8) ? 0.05 : 0;
  if (chance(6)) query.settings.window = {0.0625, 1.25};
  if (chance(2)) std::swap(query.a, query.b);
  return query;
}

void assert_as_spectral(const Query& query, const Impact& fast, const Impact& slow) {
  const double within = 1e-7 * std::max(1.0, std::hypot(slow.point.x, slow.point.y) * 1e-7);
  const auto near = [within](Vec2 x, Vec2 y) { return dot(x - y, x - y) < within * within; };
  RC_ASSERT(name(fast.status) == name(slow.status));
  RC_ASSERT(fast.t.lo <= slow.t.hi && slow.t.lo <= fast.t.hi);
  RC_ASSERT(fast.t.hi - fast.t.lo <= 1e-9 * (query.settings.window.hi - query.settings.window.lo));
  RC_ASSERT(fast.features == slow.features && fast.transition == slow.transition && fast.order == slow.order);
  RC_ASSERT(std::abs(fast.depth - slow.depth) <= 0x1p-51 * slow.depth);
  if (fast.stage != Stage::filter) return;
  RC_ASSERT(near(fast.point, slow.point) && near(fast.normal, slow.normal));
  RC_ASSERT(fast.contacts.size() == slow.contacts.size());
  for (std::size_t i = 0; i < fast.contacts.size(); ++i) {
    RC_ASSERT(fast.contacts[i].a == slow.contacts[i].a && fast.contacts[i].b == slow.contacts[i].b);
    RC_ASSERT(near(fast.contacts[i].point, slow.contacts[i].point));
  }
}

/// At a hit's safe time, the rounded poses are clear of each other.
void assert_safe(Query query, const Impact& hit) {
  RC_ASSERT(hit.t_safe <= hit.t.lo);
  if (query.settings.slop > 0 || hit.t_safe == query.settings.window.lo) return;
  for (Motion* motion : {&query.a.motion, &query.b.motion}) {
    const Pose pose = pose_at(*motion, hit.t_safe);
    *motion = sweep(pose, pose, motion->centre);
  }
  RC_ASSERT(time_of_impact(query, Method::spectral).status != Status::overlap);
}

/// Checks queries from `draw` singly, in lanes and in portable code. The filter must settle at least `share`
/// of them.
void check_filter(double share, const std::function<Query()>& draw) {
  int all = 0;
  int settled = 0;
  EXPECT_TRUE(rc::check([&] {
    const Query query = draw();
    RC_LOG() << to_json(query) << '\n';
    const Impact slow = time_of_impact(query, Method::spectral);
    std::array<Impact, 3> fast{time_of_impact(query)};
    time_of_impact({&query, 1}, {&fast[1], 1}, {.backend = Backend::simd});
    time_of_impact({&query, 1}, {&fast[2], 1}, {.backend = Backend::scalar});
    for (const Impact& impact : fast) {
      assert_as_spectral(query, impact, slow);
      if (impact.status == Status::hit) assert_safe(query, impact);
      ++all;
      settled += impact.stage == Stage::filter ? 1 : 0;
    }
  }));
  EXPECT_GE(settled, share * all);
}

TEST(FilterAgainstSpectral, HullsOfAnySize) {
  check_filter(0.95, [] { return draw_throw(draw_hull(), draw_hull(), draw_between(1, 2.5)); });
}

TEST(FilterAgainstSpectral, LargeHullsThatOnlyTurn) {
  check_filter(0.95, [] {
    Query query = draw_throw(Shape::box(0.3, 3), Shape({draw_ring(draw_int(9, 90))}), 0);
    query.a.motion = {};
    query.b.motion = {
        .position = {draw_between(0.6, 1.3), 0}, .angle = draw_real(4), .angular_velocity = draw_real(2)};
    return query;
  });
}

TEST(FilterAgainstSpectral, FarFromTheOrigin) {
  check_filter(0.9, [] {
    Query query = draw_throw(chance(3) ? draw_outline() : draw_hull(), draw_hull(), 2.5);
    const Vec2 shift{std::ldexp(1, draw_int(10, 34)), std::ldexp(-1, draw_int(10, 34))};
    const Vec2 drift{draw_real(3), draw_real(3)};
    for (Motion* motion : {&query.a.motion, &query.b.motion}) {
      motion->position = motion->position + shift;
      motion->velocity = motion->velocity + drift;
    }
    return query;
  });
}

TEST(FilterAgainstSpectral, Overlaps) {
  check_filter(0.9, [] { return draw_throw(draw_hull(), draw_hull(), draw_between(0, 1)); });
}

TEST(FilterAgainstSpectral, OverlapsWithTwoWaysOutThatNearlyTie) {
  check_filter(0.3, [] {
    const Motion box{.angle = draw_real(3)};
    const Vec2 place = point_at(box, {0.999 + draw_tiny() / 4096, 0.999}, 0);
    return Query{{Shape::box(1, 1), box}, {Shape(), {.position = place}}};
  });
}

TEST(FilterAgainstSpectral, BallsThatLeaveAnOutline) {
  check_filter(0.3, [] {
    const Shape step = Shape::polygon({{-9, -1}, {9, -1}, {9, 2}, {8, 2}, {8, 0}, {-9, 0}});
    const Motion rising{.position = {draw_real(4), draw_between(0.2, 0.9)},
                        .velocity = {draw_real(1), draw_between(1, 4)}};
    return Query{{step}, {Shape::circle({}, 0.5), rising}};
  });
}

TEST(FilterAgainstSpectral, WindowsOfNoLength) {
  check_filter(0.7, [] {
    Query query = draw_throw(chance(3) ? draw_outline() : draw_hull(), draw_hull(), draw_between(0, 2));
    query.settings.window.hi = query.settings.window.lo;
    return query;
  });
}

TEST(FilterAgainstSpectral, SlopsFromOutsideAndInside) {
  check_filter(0.8, [] {
    Query query = draw_throw(draw_hull(), draw_hull(), draw_between(0.3, 2));
    query.settings.first = First::penetration;
    query.settings.slop = chance(2) ? draw_between(0.01, 0.4) : 1e-4;
    return query;
  });
}

/// A box or a segment over another, with their sides on a grid so that their ends are often abreast.
Query draw_landing() {
  const auto slab = [] {
    const double half = draw_int(1, 4) / 4.0;
    Part part = chance(5) ? Part{{{-half, 0}, {half, 0}}} : Shape::box(half, 0.25).parts()[0];
    if (chance(4)) part.vertices.insert(part.vertices.begin() + 1, {0.0625, part.vertices[0].y});
    if (part.vertices.size() == 3) part.vertices.erase(part.vertices.begin() + 1);
    if (chance(3)) std::ranges::reverse(part.vertices);
    part.radius = chance(4) ? 0.125 : 0;
    return Shape({part});
  };
  const Motion ground{.angle = chance(2) ? 0 : draw_real(3),
                      .angular_velocity = chance(6) ? draw_real(0.5) : 0};
  const auto turned = [&](Vec2 v) { return point_at({.angle = ground.angle}, v, 0); };
  Query query{{chance(8) ? Shape::half_plane({1, 0}, {0, 0}) : slab(), ground}, {slab(), ground}};
  query.b.motion.position = turned({draw_int(-4, 4) / 4.0, chance(4) ? draw_between(0.1, 0.7) : 1.5});
  query.b.motion.velocity = turned({chance(2) ? 0 : draw_real(1), -draw_between(1, 3)});
  if (chance(3)) query.settings = {.first = First::penetration, .slop = chance(2) ? 1e-3 : 0.1};
  if (chance(2)) std::swap(query.a, query.b);
  return query;
}

TEST(FilterAgainstSpectral, FlatLandings) { check_filter(0.6, draw_landing); }

TEST(FilterAgainstSpectral, LandingsThatAreAHairFromFlat) {
  check_filter(0.4, [] {
    Query query = draw_landing();
    Motion& motion = query.b.motion;
    (chance(3) ? motion.angle : chance(2) ? motion.angular_velocity : motion.position.x) += draw_tiny();
    return query;
  });
}

TEST(FilterAgainstSpectral, SlidingOnASlopeWithASlop) {
  check_filter(0.85, [] {
    const Motion slope{.angle = draw_real(0.7)};
    const Motion slider{.position = point_at(slope, {0, 0.8 + draw_tiny() / 100}, 0),
                        .velocity = point_at(slope, {draw_real(1), -draw_between(0, 3e-3)}, 0),
                        .angle = slope.angle,
                        .angular_velocity = draw_real(1e-3)};
    return Query{{Shape::box(3, 0.5), slope},
                 {Shape::box(0.4, 0.3), slider},
                 {.first = First::penetration, .slop = 1e-3}};
  });
}

TEST(FilterAgainstSpectral, RoundedCornersAtAGlance) {
  check_filter(0.3, [] {
    const double aside = 1 - std::abs(draw_tiny());
    return Query{{Shape::polygon({{0, 0}, {-2, -1}, {-2, 1}}, 0.5)},
                 {Shape::circle({}, 0.5),
                  {.position = {aside, 2}, .velocity = {draw_tiny() / 64, -draw_between(2, 5)}}}};
  });
}

TEST(FilterAgainstSpectral, OutlinesAndParts) {
  check_filter(0.9, [] {
    return draw_throw(draw_outline(), chance(2) ? draw_outline() : draw_hull(), draw_between(2, 3));
  });
}

TEST(FilterAgainstSpectral, OutlinesThatStartNearOrInside) {
  check_filter(0.1, [] {
    Part small = draw_ring(draw_int(1, 5));
    const double scale = chance(2) ? 0.05 : 1.5;
    for (Vec2& vertex : small.vertices) vertex = scale * vertex;
    return draw_throw(draw_outline(), Shape({small}), draw_between(0, 1));
  });
}

TEST(FilterAgainstSpectral, OutlinesThatTouchInTwoPlacesAtOnce) {
  check_filter(0.15, [] {
    const Shape arch = Shape::polygon({{-1, 0}, {0, 0.5}, {1, chance(4) ? 0 : draw_tiny() / 8}, {0, 1}});
    return Query{{Shape::box(4, 1)},
                 {arch, {.position = {draw_real(1), 2}, .velocity = {draw_real(1), -draw_between(2, 4)}}}};
  });
}

TEST(FilterAgainstSpectral, AStepIsSoundWhateverFeaturesItIsGiven) {
  EXPECT_TRUE(rc::check([] {
    using namespace detail;
    Query query = draw_throw(Shape({draw_ring(draw_int(3, 12))}), Shape({draw_ring(draw_int(3, 12))}), 2.5);
    RC_PRE(!query.a.shape.parts()[0].half_plane && !query.b.shape.parts()[0].half_plane);
    Task task{};
    RC_ASSERT(make_task(query.a, query.b, query.settings, task));
    Verdict verdict{};
    scalar::run_to_verdict<scalar::FeaturesBy<scalar::CarelessSearch>>(task, verdict, [](double) {});
    const Impact slow = time_of_impact(query, Method::spectral);
    RC_ASSERT(slow.status == Status::miss ||
              (verdict.outcome != Outcome::miss && verdict.lo <= std::max(slow.t.hi, slow.t_safe)));
  }));
}

}  // namespace
}  // namespace osculate::test
