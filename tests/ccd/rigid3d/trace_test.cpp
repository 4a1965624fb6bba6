#include <osculate/space/trace.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

namespace osculate::test::traces_in_space {
namespace {

namespace sp = osculate::space;
using Measure = sp::SearchTrace::Measure;

const sp::Motion fall{.position = {0, 0, 300}, .velocity = {0, 0, -20}, .orientation = {3, 0, 0, 0}};
const Settings late{.window = {8, 24}};

/// Expects the first search of a fall to have that measure, and a series that follows `value` of the height.
template <class Value>
void expect_series(const sp::Shape& a, const sp::Shape& b, Measure measure, Value value) {
  SCOPED_TRACE(name(measure));
  sp::Trace trace;
  const sp::Impact impact = trace_impact({{a}, {b, fall}, late}, trace, Method::spectral);
  ASSERT_EQ(impact.status, Status::hit);
  EXPECT_TRUE(trace.filter_times.empty());
  const sp::SearchTrace& search = trace.searches.at(0);
  EXPECT_EQ(search.measure, measure);
  EXPECT_EQ(search.a.kind, impact.contacts[0].a.kind);
  EXPECT_EQ(search.b, impact.contacts[0].b);
  const GapRoot& root = search.roots.at(0);
  EXPECT_TRUE(impact.t.lo <= root.t.hi && root.t.lo <= impact.t.hi);
  EXPECT_TRUE(root.condition > 1e-16 && root.condition < 1e-13) << root.condition;

  // Every Chebyshev polynomial is 1 at the end of the domain.
  const Interpolant& series = search.pieces.at(0).series;
  double at_end = 0;
  for (const double c : series.coefficients) at_end += c;
  EXPECT_NEAR(std::abs(at_end), std::abs(value(300 - 20 * series.domain.hi)), 1e-9);
}

TEST(TraceInSpace, HasEachMeasureInTheWorldsUnits) {
  const sp::Shape ball = sp::Shape::sphere({}, 7);
  const sp::Shape rail = sp::Shape::segment({-5, 0, 0}, {5, 0, 0});
  const auto slanted = [](double radius) { return sp::Shape::segment({-3, -4, 0}, {3, 4, 0}, radius); };
  expect_series(sp::Shape::half_space({0, 0, 5}, 0), ball, Measure::height, [](double z) { return z - 7; });
  expect_series(rail, ball, Measure::squared_distance, [](double z) { return z * z - 49; });
  expect_series(rail, slanted(0), Measure::triple_product, [](double z) { return 0.8 * z; });
  expect_series(rail, slanted(7), Measure::squared_triple_product,
                [](double z) { return 0.64 * (z * z - 49); });
}

TEST(TraceInSpace, ChangesNoAnswer) {
  for (int i = 0; i < 12; ++i) {
    const sp::Motion tumble{
        .position = {0.1 * i, 0, 3}, .velocity = {0, 0, -2}, .angular_velocity = {1, 0.3 * i, 2}};
    const sp::Query query{{sp::Shape::box({1, 1, 1})},
                          {sp::Shape::box({1, 0.2, 0.1}, 0.1 * (i % 3)), tumble}};
    const Method method = i % 2 == 0 ? Method::spectral : Method::automatic;
    sp::Trace trace;
    const sp::Impact traced = trace_impact(query, trace, method);
    const sp::Impact plain = time_of_impact(query, method);
    EXPECT_TRUE(traced.status == Status::hit && traced.stage == plain.stage && traced.t == plain.t) << i;
    EXPECT_EQ(trace.searches.empty(), plain.stage == Stage::filter);
    EXPECT_EQ(trace.filter_times.empty(), method == Method::spectral);
    EXPECT_EQ(trace_events(query, trace, method).events.size(), find_events(query, method).events.size());
    EXPECT_GT(trace.work, 0U);
  }
}

TEST(TraceInSpace, ShowsAGrazeAndHowFarARefusedQueryGot) {
  const sp::Motion swing{.position = {0, 0, 1}, .angular_velocity = {0, 2, 0}};
  sp::Query graze{{sp::Shape::half_space({0, 0, 1}, 0)}, {sp::Shape::point({1, 0, 0}), swing}};
  sp::Trace trace;
  EXPECT_EQ(trace_impact(graze, trace).order, 2);
  EXPECT_GT(trace.precision, 53);
  EXPECT_TRUE(std::ranges::any_of(trace.searches, [](const sp::SearchTrace& search) {
    return search.roots.size() == 1 && search.roots[0].term == LeadingTerm{2, 1};
  }));

  graze.settings.max_precision = 53;
  EXPECT_EQ(trace_impact(graze, trace).status, Status::error);
  EXPECT_FALSE(trace.searches.at(0).pieces.empty());
}

}  // namespace
}  // namespace osculate::test::traces_in_space
