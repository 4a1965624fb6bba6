// Generated cases get the answers that they were built to have.

#include "generators.hpp"

#include <osculate/osculate.hpp>

namespace osculate::test {
namespace {

template <class AnyTouch>
void assert_is(const AnyTouch& touch, const ExpectedTouch& want) {
  RC_ASSERT(touch.t.lo <= want.t && want.t <= touch.t.hi);
  RC_ASSERT(touch.before == want.before && touch.after == want.after && touch.transition == want.transition);
  RC_ASSERT(touch.order == want.order && touch.sign == want.sign);
}

void assert_is_answered(const Case& generated) {
  Query query = generated.query;
  const Method method = draw_int(0, 3) == 0 ? Method::spectral : Method::automatic;
  if (draw_int(0, 3) == 0) query.settings.tolerance = 0;
  for (const First first : {First::contact, First::penetration}) {
    query.settings.first = first;
    const Impact impact = time_of_impact(query, method);
    RC_ASSERT(name(impact.status) == name(generated.expected(first).status));
    if (impact.status == Status::hit) assert_is(impact, generated.expected(first).touch);
  }
  if (!generated.events) return;
  const Timeline timeline = find_events(query, method);
  RC_ASSERT(!timeline.error && timeline.events.size() == generated.events->size());
  for (std::size_t i = 0; i < timeline.events.size(); ++i)
    assert_is(timeline.events[i], (*generated.events)[i]);
}

TEST(Cases, OfEachFamilyAreAnswered) {
  for (const Family family : families())
    EXPECT_TRUE(rc::check([family] { assert_is_answered(*cases({family})); })) << name(family);
}

void assert_is_answered(const space::Case& generated) {
  space::Query query = generated.query;
  for (const First first : {First::contact, First::penetration}) {
    query.settings.first = first;
    const space::Impact impact = time_of_impact(query);
    RC_ASSERT(name(impact.status) == name(generated.expected(first).status));
    if (impact.status == Status::hit) assert_is(impact, generated.expected(first).touch);
  }
}

TEST(Cases, InSpaceAreAnswered) {
  for (const Family family : families())
    EXPECT_TRUE(check_fewer(6, [family] { assert_is_answered(*space::cases({family})); })) << name(family);
}

TEST(Cases, OnSkewAxesShrinkToOthersOfTheSameTangency) {
  EXPECT_TRUE(check_fewer(10, [] {
    const space::Case start = *space::cases({.support = {.shapes = {ShapeKind::polygon}}, .skew = true});
    const std::vector<space::Case> simpler = simpler_cases(start);
    RC_PRE(!simpler.empty());
    const space::Case& one = simpler[draw_int(0, static_cast<int>(simpler.size()) - 1)];
    RC_ASSERT(one.family == start.family && one.order == start.order);
    RC_ASSERT((one.distance == 0) == (start.distance == 0));
    assert_is_answered(one);
  }));
}

TEST(Cases, InSpaceShrinkToOthersThatTheEngineSupports) {
  EXPECT_TRUE(check_fewer(20, [] {
    const space::Case start =
        *space::cases({.order = draw_int(1, 4), .support = {.shapes = {ShapeKind::polygon}}});
    const std::vector<space::Case> simpler = simpler_cases(start);
    RC_PRE(!simpler.empty());
    const space::Case& one = simpler[draw_int(0, static_cast<int>(simpler.size()) - 1)];
    RC_ASSERT(one.order == start.order && one.family == start.family);
    for (const space::Body& body : {one.query.a, one.query.b}) {
      const space::Part& part = body.shape.parts().front();
      RC_ASSERT(body.shape.parts().size() == 1 && part.vertices.size() > 2 && part.triangles.empty() &&
                part.radius == 0);
    }
    assert_is_answered(one);
  }));
}

TEST(Cases, ShrinkToOthersOfTheSameTangency) {
  EXPECT_TRUE(check_fewer(10, [] {
    const Case start = *cases();
    Case current = start;
    for (int step = 0; step < 4; ++step) {
      const std::vector<Case> simpler = simpler_cases(current);
      if (simpler.empty()) break;
      current = simpler[draw_int(0, static_cast<int>(simpler.size()) - 1)];
      RC_LOG() << to_json(current) << '\n';
      RC_ASSERT(current.family == start.family && current.order == start.order);
      RC_ASSERT(start.distance != 0 || current.distance == 0);
      assert_is_answered(current);
    }
  }));
}

TEST(Cases, ShrinkUnderRapidCheck) {
  Case last;
  EXPECT_FALSE(check_fewer(1, [&last] {
    last = *cases({Family::tangent, 5});
    RC_ASSERT(time_of_impact(last.query).order != 5);
  }));
  EXPECT_EQ(last.order, 5);
  EXPECT_EQ(last.query.settings.window, (Interval{0, 1}));
  EXPECT_LE(simpler_cases(last).size(), 2U);
}

}  // namespace
}  // namespace osculate::test
