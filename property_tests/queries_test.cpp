#include "generators.hpp"

#include <osculate/osculate.hpp>

#include <algorithm>
#include <cmath>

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

TEST(Queries, MethodsAndBackEndsAgree) {
  EXPECT_TRUE(rc::check([] {
    const Query query = draw_query();
    const Impact spectral = time_of_impact(query, Method::spectral);
    Impact lanes;
    time_of_impact({&query, 1}, {&lanes, 1}, {.backend = Backend::simd});
    for (const Impact& other : {time_of_impact(query), lanes}) {
      assert_same(other, spectral);
      RC_ASSERT(other.features == spectral.features);
    }
  }));
}

TEST(Queries, MethodsAgreeOnThePoint) {
  EXPECT_TRUE(rc::check([] {
    const Query query = draw_unit_query();
    const Vec2 off = time_of_impact(query).point - time_of_impact(query, Method::spectral).point;
    RC_ASSERT(dot(off, off) < 1e-14);
  }));
}

TEST(Queries, ThreadsChangeNoBit) {
  EXPECT_TRUE(check_fewer(100, [] {
    const int seed = draw_int(0, 1 << 30);
    std::vector<Query> queries(1500);
    for (std::size_t i = 0; i < queries.size(); ++i) queries[i] = generate_case(seed, i).query;
    std::vector<Impact> alone(queries.size());
    std::vector<Impact> shared(queries.size());
    time_of_impact(queries, alone, {.threads = 1});
    time_of_impact(queries, shared, {.threads = 4});
    for (std::size_t i = 0; i < queries.size(); ++i) {
      assert_same(alone[i], shared[i]);
      RC_ASSERT(alone[i].t == shared[i].t && alone[i].t_safe == shared[i].t_safe);
      RC_ASSERT(alone[i].point == shared[i].point && alone[i].normal == shared[i].normal);
    }
  }));
}

TEST(Queries, TheTwoPartsOfAWindowGiveTheAnswerOfTheWhole) {
  EXPECT_TRUE(rc::check([] {
    Query query = draw_query();
    const Impact whole = time_of_impact(query);
    const Interval window = query.settings.window;
    const double anywhere = std::min(window.hi, window.lo + (window.hi - window.lo) * draw_int(0, 16) / 16);
    const double cut = whole.status == Status::hit && draw_int(0, 1) == 0 ? whole.t.lo : anywhere;
    query.settings.window = {window.lo, cut};
    Impact parts = time_of_impact(query);
    query.settings.window = {cut, window.hi};
    if (parts.status == Status::miss) parts = time_of_impact(query);
    assert_same(whole, parts);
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
    const Query query = draw_int(0, 1) == 0 ? draw_unit_query() : (*cases({Family::tangent})).query;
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
    query.settings.window = {-query.settings.window.hi, -query.settings.window.lo};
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
    Query query = draw_unit_query();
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
