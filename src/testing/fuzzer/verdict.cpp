// The right answer is known from how the case was built. The library's own queries are used only to apply a
// margin.

#include "testing/fuzzer/verdict.hpp"

#include <osculate/distance.hpp>

#include <algorithm>
#include <cmath>

namespace osculate::fuzz {
namespace {

/// The errors that the rules allow an engine on one case.
template <class AnyCase>
class Tolerances {
 public:
  Tolerances(const AnyCase& asked, const Rules& rules)
      : asked_(asked), window_(asked.query.settings.window), rules_(rules) {}

  /// The allowed error of a time in `near`. The factor 1 + 2⁻²⁰ keeps rounding from failing a bracket that is
  /// exactly as wide as allowed.
  [[nodiscard]] double time_tolerance(Interval near) const {
    const double size = std::max(std::abs(near.lo), std::abs(near.hi));
    return std::max(rules_.tolerance * (window_.hi - window_.lo) * (1 + 0x1p-20),
                    4 * (std::nextafter(size, HUGE_VAL) - size));
  }

  /// Whether the bracket is narrow enough and within the window. The margin excuses no other answer.
  [[nodiscard]] bool is_sane(Interval t) const {
    const double allowed = time_tolerance(window_);
    return t.hi - t.lo <= allowed && t.lo >= window_.lo - allowed && t.hi <= window_.hi + allowed;
  }

  /// Whether the bodies are within the margin of each other at t, give or take the tolerance in time.
  [[nodiscard]] bool stops_near(Interval t) const {
    const double allowed = time_tolerance(t);
    return rules_.margin > 0 &&
           std::min({gap(t.lo - allowed).lo, gap(t.lo).lo, gap(t.hi + allowed).lo}) <= rules_.margin;
  }

  /// Whether the bodies get no deeper than the margin up to the time t.
  [[nodiscard]] bool stays_shallow(double t) const {
    // A body can pass through a thin plate without ever being deep in it. So in a tunnelling case, the only
    // kind without a list of events, the bodies must not be apart at t.
    if (rules_.margin == 0 || (!asked_.events && gap(t).lo > 0)) return false;
    auto query = asked_.query;
    query.settings.window.hi = std::clamp(t, window_.lo, window_.hi);
    query.settings.first = First::penetration;
    query.settings.slop = rules_.margin + std::min(0.0, gap(window_.lo).hi);
    return query.settings.slop > 0 && time_of_impact(query).status == Status::miss;
  }

 private:
  [[nodiscard]] Interval gap(double t) const {
    const auto& query = asked_.query;
    const Interval value = gap_at(query.a, query.b, std::clamp(t, window_.lo, window_.hi)).value;
    return {value.lo - query.settings.separation, value.hi - query.settings.separation};
  }

  const AnyCase& asked_;
  Interval window_;
  const Rules& rules_;
};

/// A bracket must contain the true time, and the tolerance limits its width. A single time must be within the
/// tolerance.
Verdict judge_time(Interval given, bool is_bracket, double truth, double allowed) {
  const double before = truth - given.lo;
  const double after = given.hi - truth;
  const bool right =
      is_bracket ? before >= 0 && after >= 0 && given.hi - given.lo <= allowed : std::abs(after) <= allowed;
  return right ? Verdict::right : after > before ? Verdict::late : Verdict::early;
}

bool has_labels_of(const io::Answer& answer, const ExpectedImpact& want) {
  if (answer.status != want.status) return false;
  const ExpectedTouch& touch = want.touch;
  const auto same = [](const auto& given, const auto& value) { return !given || *given == value; };
  return want.status != Status::hit ||
         (same(answer.before, name(touch.before)) && same(answer.after, name(touch.after)) &&
          same(answer.transition, name(touch.transition)) && same(answer.order, touch.order) &&
          same(answer.sign, touch.sign));
}

template <class AnyCase>
Verdict judge_answer(const AnyCase& asked, const io::Answer& answer, const Rules& rules) {
  const ExpectedImpact& want = asked.expected(rules.first);
  const Interval window = asked.query.settings.window;
  const Tolerances tolerances(asked, rules);
  if (answer.status == Status::miss)
    return want.status == Status::miss || tolerances.stays_shallow(window.hi) ? Verdict::right
                                                                              : Verdict::missed;
  const bool is_hit = answer.status == Status::hit;
  const Interval t = is_hit ? answer.t : Interval{window.lo, window.lo};
  const double truth = want.status == Status::hit ? want.touch.t : window.lo;
  const Verdict timing = want.status == Status::miss ? Verdict::false_hit
                                                     : judge_time(t, is_hit && answer.is_bracket, truth,
                                                                  tolerances.time_tolerance({truth, truth}));
  if (timing == Verdict::right)
    return rules.margin > 0 || has_labels_of(answer, want) ? Verdict::right : Verdict::mislabelled;
  const bool excused =
      tolerances.is_sane(t) &&
      (timing == Verdict::late ? tolerances.stays_shallow(t.lo - tolerances.time_tolerance(t))
                               : tolerances.stops_near(t));
  return excused ? Verdict::right : timing;
}

template <class AnyCase>
Verdict judge_reply(const AnyCase& asked, const Reply& reply, const Rules& rules) {
  if (reply.kind == Reply::Kind::hung) return Verdict::hang;
  if (reply.kind == Reply::Kind::crashed) return Verdict::crash;
  if (!reply.answer.status) return Verdict::unsupported;
  if (reply.answer.status == Status::error) return Verdict::error;
  return judge_answer(asked, reply.answer, rules);
}

}  // namespace

Verdict judge(const Case& asked, const Reply& reply, const Rules& rules) {
  return judge_reply(asked, reply, rules);
}
Verdict judge(const space::Case& asked, const Reply& reply, const Rules& rules) {
  return judge_reply(asked, reply, rules);
}

}  // namespace osculate::fuzz
