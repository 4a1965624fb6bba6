#include "support.hpp"

#include <osculate/generate.hpp>

namespace osculate::test {
namespace {

/// A tip that turns past the floor, which it touches at t = π/4.
const Query graze{ground(), {Shape::point({1, 0}), {.position = {0, 1}, .angular_velocity = -2}}};

TEST(Trace, ChangesNoAnswer) {
  for (int i = 0; i < 300; ++i) {
    const Query query = generate_case(5, i).query;
    Trace trace;
    const Impact traced = trace_impact(query, trace);
    const Impact plain = time_of_impact(query);
    EXPECT_TRUE(traced.status == plain.status && traced.stage == plain.stage && traced.t == plain.t) << i;
    EXPECT_EQ(labels(traced), labels(plain));
    EXPECT_EQ(trace_events(query, trace).events.size(), find_events(query).events.size());
  }
}

TEST(Trace, HasSeriesInTheWorldsUnits) {
  const Query drop{ground(), dot_at({.position = {0, 300}, .velocity = {0, -20}}), {.window = {8, 24}}};
  Trace trace;
  EXPECT_TRUE(is_hit(trace_impact(drop, trace, Method::spectral), 15, "entering 1 -1 vertex-edge"));
  EXPECT_TRUE(trace.filter_times.empty());
  const Interpolant& p = trace.searches.at(0).pieces.at(0).series;
  EXPECT_NEAR(p.coefficients.at(0), 300 - 10 * (p.domain.lo + p.domain.hi), 1e-9);
  EXPECT_NEAR(p.coefficients.at(1), -10 * (p.domain.hi - p.domain.lo), 1e-9);
  static_cast<void>(trace_impact(drop, trace));
  EXPECT_TRUE(trace.searches.empty() && !trace.filter_times.empty());
}

TEST(Trace, IsCutShortForALongQuery) {
  Query spin = graze;
  spin.b.motion = {.position = {0, 0.5}, .angular_velocity = 20'000};
  Trace trace;
  EXPECT_GT(trace_events(spin, trace).events.size(), 6000U);
  EXPECT_TRUE(trace.truncated);
  EXPECT_LE(trace.searches.size(), Trace::most_steps);
}

TEST(Precision, ACapRefusesAndNeverChangesAnAnswer) {
  int refused = 0;
  for (int i = 0; i < 400; ++i) {
    const Case generated = generate_case(6, i, {Family::near_graze});
    Query query = generated.query;
    query.settings.max_precision = i % 2 == 0 ? 53 : 100;
    Trace trace;
    const Impact impact = trace_impact(query, trace);
    EXPECT_LE(trace.precision, query.settings.max_precision);
    refused += impact.status == Status::error ? 1 : 0;
    EXPECT_TRUE(impact.status == generated.contact.status || contains(impact.message, "bits of precision"));
  }
  EXPECT_TRUE(refused > 20 && refused < 380) << refused;
}

TEST(Precision, ACapOutOfRangeIsAnError) {
  for (const int bits : {52, -1, limits::precision + 1})
    EXPECT_TRUE(
        contains(time_of_impact({ground(), square({{0, 5}}), {.max_precision = bits}}).message, "precision"));
}

TEST(Condition, GrowsAsARootOfTheRoundoff) {
  const auto condition = [](Vec2 tip, const Motion& motion) {
    return LinePointGap({1, 0}, {0, 0}, {}, tip, motion).roots({-1, 1}).value().at(0).condition;
  };
  EXPECT_NEAR(std::log2(condition({1, 0}, {.angular_velocity = 1})), -53, 3);
  EXPECT_NEAR(std::log2(condition({0, 1}, {.position = {0, -1}, .angular_velocity = 1})), -53.0 / 2, 3);
  EXPECT_NEAR(std::log2(condition({1, 0}, {.velocity = {0, -1}, .angular_velocity = 1})), -53.0 / 3, 3);
}

}  // namespace
}  // namespace osculate::test
