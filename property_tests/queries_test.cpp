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

Impact in_batch(const Query& query, Backend backend) {
  Impact impact;
  time_of_impact({&query, 1}, {&impact, 1}, {.backend = backend});
  return impact;
}

TEST(Queries, MethodsAndBackEndsAgree) {
  EXPECT_TRUE(rc::check([] {
    const Query query = draw_query();
    const Impact spectral = time_of_impact(query, Method::spectral);
    for (const Impact& other :
         {time_of_impact(query), in_batch(query, Backend::simd), in_batch(query, Backend::cuda_host)}) {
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

/// The shortcuts past the search name the same features at the same places.
void assert_same_contacts(const Query& query, const Impact& fast) {
  RC_LOG() << to_json(query) << '\n';
  const Impact slow = time_of_impact(query, Method::spectral);
  assert_same(fast, slow);
  const auto near = [](Vec2 x, Vec2 y) { return dot(x - y, x - y) < 1e-13; };
  RC_ASSERT(fast.features == slow.features && near(fast.point, slow.point) && near(fast.normal, slow.normal));
  for (std::size_t i = 0; i < fast.contacts.size(); ++i) {
    RC_ASSERT(fast.contacts[i].a == slow.contacts[i].a && fast.contacts[i].b == slow.contacts[i].b);
    RC_ASSERT(near(fast.contacts[i].point, slow.contacts[i].point));
  }
}

TEST(Queries, TheChebyshevPassAnswersAsTheSearchDoes) {
  EXPECT_TRUE(rc::check([] {
    Query query = draw_unit_query();
    // With a second part, a shape has no hull for the filter.
    std::vector<Part> parts(query.b.shape.parts().begin(), query.b.shape.parts().end());
    parts.push_back({draw_grid_points(1, 2)});
    query.b.shape = Shape(std::move(parts));
    const Impact impact = in_batch(query, Backend::cuda_host);
    assert_same_contacts(query, impact);
    if (impact.status != Status::hit || impact.t_safe == query.settings.window.lo) return;
    for (Motion* motion : {&query.a.motion, &query.b.motion}) {
      const Pose pose = pose_at(*motion, impact.t_safe);
      *motion = sweep(pose, pose, motion->centre);
    }
    RC_ASSERT(time_of_impact(query).status != Status::overlap);
  }));
}

TEST(Queries, RoundedCornersAreAnsweredAsBySearch) {
  EXPECT_TRUE(rc::check([] {
    Query query = draw_general_query();
    for (Body* body : {&query.a, &query.b}) {
      Part part = body->shape.parts()[0];
      if (draw_int(0, 1) == 0 && !part.half_plane) part.vertices = {body->motion.centre, part.vertices[0]};
      if (draw_int(0, 3) == 0 && !part.half_plane) part.vertices.resize(1);
      part.radius = std::ldexp(1, -draw_int(0, 5));
      body->shape = Shape({part});
    }
    assert_same_contacts(query, time_of_impact(query));
  }));
}

TEST(Queries, SlidingIsAnsweredAsBySearch) {
  EXPECT_TRUE(rc::check([] {
    // In the frame of a slope with a whole length. Each shape has its lowest point at a height of 0.
    const Vec2 slope = draw_int(0, 1) == 0 ? Vec2{0, -1} : Vec2{1, 0.75};
    const auto at = [slope](double x, double y) { return x * slope + y * Vec2{-slope.y, slope.x}; };
    const auto shape = [&](double up, bool may_be_endless) {
      const double r = draw_int(0, 2) == 0 ? 0.25 : 0;
      const double half = draw_int(1, 3) / 2.0;
      const std::vector<std::vector<Vec2>> outlines{
          {at(0, up * r)},
          {at(-half, up * r), at(half, up * r)},
          {at(-half, up * r), at(0.0625, up * r), at(half, up * r), at(0, up)},
          {at(0, up * r), at(half, up), at(-half, up)},
          {at(half, up * r), at(half, up), at(-half, up), at(-half, up * r)}};
      if (may_be_endless && draw_int(0, 4) == 0) return Shape::half_plane(at(1, 0), at(0, 0));
      return Shape({{outlines[draw_int(0, 4)], r * std::sqrt(dot(slope, slope))}});
    };
    const auto mostly_level = [&] {
      return at(draw_int(-4, 4) / 4.0, draw_int(0, 3) == 0 ? draw_int(-1, 1) : 0);
    };
    Query query{{shape(-1, true)},
                {shape(1, false), {mostly_level(), mostly_level(), mostly_level()}},
                {.first = draw_int(0, 1) == 0 ? First::contact : First::penetration}};
    if (draw_int(0, 3) == 0) {
      query.a.motion = {{1, 2}, {3, 0}, {}, draw_real(3), draw_real(3)};
      const Vec2 centre = -query.b.motion.position;
      query.b.motion = query.a.motion;
      query.b.motion.centre = centre;
    }
    if (draw_int(0, 1) == 0) std::swap(query.a, query.b);
    assert_same_contacts(query, time_of_impact(query));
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
