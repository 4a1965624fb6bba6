#include "generators.hpp"

#include <osculate/osculate.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace osculate::test {
namespace {

bool overlap(Interval x, Interval y) { return x.lo <= y.hi && y.lo <= x.hi; }

void assert_same(const Impact& x, const Impact& y) {
  RC_ASSERT(x.message.empty());
  RC_ASSERT(name(x.status) == name(y.status));
  RC_ASSERT(overlap(x.t, y.t));
  RC_ASSERT(x.before == y.before && x.after == y.after && x.order == y.order && x.sign == y.sign);
  RC_ASSERT(x.contacts.size() == y.contacts.size());
}

template <class Change>
Shape changed(const Shape& shape, Change change) {
  std::vector<Part> parts(shape.parts().begin(), shape.parts().end());
  for (Part& part : parts) change(part);
  return Shape(std::move(parts));
}

std::vector<Vec2> placed(const Part& part, const Motion& motion, double t) {
  std::vector<Vec2> points;
  points.reserve(part.vertices.size());
  for (const Vec2 v : part.vertices) points.push_back(point_at(motion, v, t));
  return points;
}

double side(Vec2 a, Vec2 b, Vec2 p) { return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x); }

/// The signed distance of a point from a part's outline, in plain doubles.
double distance(Vec2 p, const std::vector<Vec2>& ring, bool half_plane) {
  if (half_plane) return -side(ring[0], ring[1], p) / std::sqrt(dot(ring[1] - ring[0], ring[1] - ring[0]));
  double least = std::numeric_limits<double>::infinity();
  bool inside = false;
  Vec2 a = ring.back();
  for (const Vec2 b : ring) {
    const Vec2 off =
        p - a - (a == b ? 0 : std::clamp(dot(p - a, b - a) / dot(b - a, b - a), 0.0, 1.0)) * (b - a);
    least = std::min(least, std::sqrt(dot(off, off)));
    if ((a.y > p.y) != (b.y > p.y) && (side(a, b, p) > 0) == (b.y > a.y)) inside = !inside;
    a = b;
  }
  return inside ? -least : least;
}

/// The least gap of a vertex from the other body. It shares no code with the library's gaps. It is the true
/// gap while the bodies are apart, and if it is negative they penetrate.
double vertex_gap(const Query& query, double t) {
  double least = std::numeric_limits<double>::infinity();
  for (const auto& [one, other] : {std::pair(&query.a, &query.b), std::pair(&query.b, &query.a)}) {
    for (const Part& solid : other->shape.parts()) {
      const std::vector<Vec2> ring = placed(solid, other->motion, t);
      for (const Part& part : one->shape.parts()) {
        if (part.half_plane) continue;
        for (const Vec2 p : placed(part, one->motion, t))
          least = std::min(least, distance(p, ring, solid.half_plane) - part.radius - solid.radius);
      }
    }
  }
  return least - query.settings.separation;
}

TEST(Queries, NothingPenetratesBeforeTheAnswerAndAHitTouches) {
  EXPECT_TRUE(rc::check([] {
    const Query query = draw_query();
    const Impact impact = time_of_impact(query);
    RC_ASSERT(impact.message.empty());
    if (impact.status == Status::overlap) return;
    const double end = impact.status == Status::hit ? impact.t.lo : 1;
    for (int i = 0; i <= 64; ++i) RC_ASSERT(vertex_gap(query, end * i / 64) > -1e-12);
    if (impact.status == Status::hit) RC_ASSERT(std::abs(vertex_gap(query, impact.t.hi)) < 1e-7);
  }));
}

TEST(Queries, MethodsAndBackEndsAgree) {
  EXPECT_TRUE(rc::check([] {
    const Query query = draw_query();
    const Impact spectral = time_of_impact(query, Method::spectral);
    Impact lanes;
    time_of_impact({&query, 1}, {&lanes, 1}, {.backend = Backend::simd});
    for (const Impact& other : {time_of_impact(query), lanes}) {
      assert_same(other, spectral);
      RC_ASSERT(other.features == spectral.features);
      RC_ASSERT(dot(other.point - spectral.point, other.point - spectral.point) < 1e-14);
    }
  }));
}

TEST(Queries, SwappingTheBodiesChangesNothing) {
  EXPECT_TRUE(rc::check([] {
    const Query query = draw_query();
    assert_same(time_of_impact(query), time_of_impact({query.b, query.a, query.settings}));
  }));
}

TEST(Queries, NeitherDoesScalingOrRenumbering) {
  EXPECT_TRUE(rc::check([] {
    const Query query = draw_query();
    const double k = std::ldexp(1, draw_int(-600, 300));
    Query other = query;
    other.settings.separation *= k;
    for (Body* body : {&other.a, &other.b}) {
      body->shape = changed(body->shape, [k](Part& part) {
        part.radius *= k;
        for (Vec2& v : part.vertices) v = k * v;
        if (!part.half_plane) std::reverse(part.vertices.begin() + 1, part.vertices.end());
      });
      Motion& m = body->motion;
      for (Vec2* v : {&m.position, &m.velocity, &m.acceleration, &m.centre}) *v = k * *v;
    }
    assert_same(time_of_impact(query), time_of_impact(other));
  }));
}

TEST(Queries, ReversedTimeHasTheSameEventsBackwards) {
  EXPECT_TRUE(rc::check([] {
    Query query = draw_query();
    const Timeline forwards = find_events(query);
    query.settings.window = {-1, 0};
    for (Motion* m : {&query.a.motion, &query.b.motion}) {
      m->velocity = -m->velocity;
      m->angular_velocity = -m->angular_velocity;
    }
    const Timeline backwards = find_events(query);
    RC_ASSERT(!forwards.error && !backwards.error);
    // A rest that is under way at the start is an event there, but one at the end is not.
    const auto changes = [](std::vector<Event> events) {
      std::erase_if(events,
                    [](const Event& e) { return e.before == State::touching && e.after == State::touching; });
      return events;
    };
    const std::vector<Event> x = changes(forwards.events);
    const std::vector<Event> y = changes(backwards.events);
    RC_ASSERT(x.size() == y.size());
    for (std::size_t i = 0; i < x.size(); ++i) {
      const Event& mirror = y[y.size() - 1 - i];
      RC_ASSERT(overlap(x[i].t, {-mirror.t.hi, -mirror.t.lo}));
      // What passes through a segment is `entering` both ways.
      RC_ASSERT(x[i].before == mirror.after || mirror.transition == Transition::entering);
    }
  }));
}

TEST(Queries, BetweenEventsTheStateIsTheOneThatTheyName) {
  EXPECT_TRUE(rc::check([] {
    Query query = draw_query();
    const Timeline timeline = find_events(query);
    const double t = draw_int(0, 96) / 96.0;
    const auto next = std::ranges::find_if(timeline.events, [t](const Event& e) { return e.t.hi >= t; });
    query.settings.window = {t, t};
    const State state = find_events(query).initial;
    if (next != timeline.events.end()) {
      RC_ASSERT(next->t.lo <= t || state == next->before);
    } else if (timeline.events.empty()) {
      RC_ASSERT(state == timeline.initial);
    } else {
      RC_ASSERT(state == timeline.events.back().after ||
                timeline.events.back().transition == Transition::entering);
    }
  }));
}

}  // namespace
}  // namespace osculate::test
