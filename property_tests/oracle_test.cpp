// Whole queries, held against the oracle.

#include "oracle.hpp"
#include "generators.hpp"

#include <cmath>

namespace osculate::test {
namespace {

using oracle::clearance;
using oracle::Real;

/// Far above the oracle's own rounding, and far below that of doubles.
constexpr double noise = 1e-45;

/// Steps as far as the gap is sure to last, and at least 1/256, so that a rest is only sampled.
void assert_clear_until(const Query& query, double end) {
  const double speed = oracle::top_speed(query);
  for (double t = 0; t < end;) {
    const Real gap = clearance(query, t);
    RC_ASSERT(gap > -noise);
    t += std::max(gap.toDouble() / speed, 0x1p-8);
  }
  RC_ASSERT(clearance(query, end) > -noise);
}

void assert_is_true(const Query& query, const Impact& impact) {
  RC_ASSERT(impact.message.empty());
  if (impact.status == Status::overlap) return RC_ASSERT(clearance(query, 0) < noise);
  assert_clear_until(query, impact.status == Status::hit ? impact.t.lo : 1);
  if (impact.status != Status::hit) return;
  // It touches in the bracket. One that stays in has not come out by the bracket's end.
  const Real gap = clearance(query, impact.t.hi);
  RC_ASSERT(gap < noise + oracle::top_speed(query) * (impact.t.hi - impact.t.lo));
  if (impact.after == State::penetrating && gap > noise) {
    const auto at = [&](const Real& t) { return clearance(query, t); };
    RC_ASSERT(at(oracle::lowest_point(at, impact.t)) < 1e-14 * gap + noise);
  }
}

TEST(Oracle, NothingPenetratesBeforeTheAnswerAndAHitTouches) {
  EXPECT_TRUE(check_fewer(2, [] {
    oracle::use_bits(192);
    Query query = draw_unit_query();
    if (draw_int(0, 1) == 0) query.settings.tolerance = 0;
    assert_is_true(query, time_of_impact(query));
  }));
}

// The separation is set to the doubles on either side of the closest approach, at a time that is irrational.
TEST(Oracle, OneUlpDecidesANearMiss) {
  EXPECT_TRUE(check_fewer(10, [] {
    oracle::use_bits(192);
    Query query = draw_general_query();
    query.b.motion.position.y += 3;
    query.settings = {};
    const auto at = [&](const Real& t) { return clearance(query, t); };
    int nearest = 0;
    std::vector<Real> gaps(25);
    for (int i = 0; i <= 24; ++i) nearest = (gaps[i] = at(i / 24.0)) < gaps[nearest] ? i : nearest;
    RC_PRE(gaps[nearest] > 0);
    const Real t =
        oracle::lowest_point(at, {std::max(0, nearest - 1) / 24.0, std::min(24, nearest + 1) / 24.0});
    const Real least = at(t);
    RC_PRE(least > 0);
    for (const mpfr_rnd_t way : {MPFR_RNDU, MPFR_RNDD}) {
      query.settings.separation = least.toDouble(way);
      RC_LOG() << to_json(query) << '\n';
      const Impact impact = time_of_impact(query);
      RC_ASSERT(way == MPFR_RNDD || (impact.status != Status::miss && impact.t.lo <= t));
      assert_is_true(query, impact);
    }
  }));
}

// The generators are held to the oracle too, halfway between their events.
TEST(Oracle, GeneratedCasesAreWhatTheySay) {
  EXPECT_TRUE(check_fewer(2, [] {
    oracle::use_bits(2400);
    const Case generated = *cases();
    RC_PRE(generated.events.has_value());
    const std::vector<ExpectedTouch>& events = *generated.events;
    const Interval window = generated.query.settings.window;
    for (std::size_t i = 0; i <= events.size(); ++i) {
      const double from = i == 0 ? window.lo : events[i - 1].t;
      const double to = i == events.size() ? window.hi : events[i].t;
      if (std::nextafter(std::nextafter(from, to), to) == to) continue;
      const State state = i > 0                                         ? events[i - 1].after
                          : !events.empty()                             ? events[0].before
                          : generated.contact.status == Status::overlap ? State::penetrating
                                                                        : State::apart;
      const Real gap = ldexp(clearance(generated.query, (Real(from) + to) / 2), 2000);
      RC_ASSERT((gap > 1) == (state == State::apart));
      RC_ASSERT(gap > -1 || state == State::penetrating);
    }
  }));
}

}  // namespace
}  // namespace osculate::test
