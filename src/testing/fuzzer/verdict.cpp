// The right answer comes from how the case was built. Only a margin needs the library, to measure the gap.

#include "testing/fuzzer/verdict.hpp"

#include <osculate/distance.hpp>

#include <algorithm>
#include <cmath>

namespace osculate::fuzz {
namespace {

/// What an engine may be off by, on one case.
class Allowance {
 public:
  Allowance(const Case& asked, const Rules& rules)
      : asked_(asked), window_(asked.query.settings.window), rules_(rules) {}

  /// The factor keeps the rounding of the product from failing a bracket that is just as wide as allowed.
  [[nodiscard]] double in_time(Interval near) const {
    const double size = std::max(std::abs(near.lo), std::abs(near.hi));
    return std::max(rules_.tolerance * (window_.hi - window_.lo) * (1 + 0x1p-20),
                    4 * (std::nextafter(size, HUGE_VAL) - size));
  }

  /// Whether the margin can speak for that answer at all.
  [[nodiscard]] bool is_sane(Interval t) const {
    const double allowed = in_time(window_);
    return t.hi - t.lo <= allowed && t.lo >= window_.lo - allowed && t.hi <= window_.hi + allowed;
  }

  /// Whether the bodies are no further apart than the margin then, give or take the tolerance.
  [[nodiscard]] bool stops_near(Interval t) const {
    const double allowed = in_time(t);
    return rules_.margin > 0 &&
           std::min({gap(t.lo - allowed).lo, gap(t.lo).lo, gap(t.hi + allowed).lo}) <= rules_.margin;
  }

  /// Whether they get no deeper than the margin up to that time.
  [[nodiscard]] bool stays_shallow(double t) const {
    // Nothing gets deep into a thin plate. So in a tunnel, the case with no list of events, they must still
    // be in it.
    if (rules_.margin == 0 || (!asked_.events && gap(t).lo > 0)) return false;
    Query query = asked_.query;
    query.settings.window.hi = std::clamp(t, window_.lo, window_.hi);
    query.settings.first = First::penetration;
    query.settings.slop = rules_.margin + std::min(0.0, gap(window_.lo).hi);
    return query.settings.slop > 0 && time_of_impact(query).status == Status::miss;
  }

 private:
  [[nodiscard]] Interval gap(double t) const {
    const Query& query = asked_.query;
    const Interval value = gap_at(query.a, query.b, std::clamp(t, window_.lo, window_.hi)).value;
    return {value.lo - query.settings.separation, value.hi - query.settings.separation};
  }

  const Case& asked_;
  Interval window_;
  const Rules& rules_;
};

/// A bracket must hold the time, and the tolerance is for its width.
Verdict judge_time(Interval given, bool is_bracket, double truth, const Allowance& allowance) {
  const double allowed = allowance.in_time({truth, truth});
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

Verdict judge_answer(const Case& asked, const io::Answer& answer, const Rules& rules) {
  const ExpectedImpact& want = asked.expected(rules.first);
  const Interval window = asked.query.settings.window;
  const Allowance allowance(asked, rules);
  if (answer.status == Status::miss)
    return want.status == Status::miss || allowance.stays_shallow(window.hi) ? Verdict::right
                                                                             : Verdict::missed;
  const bool is_hit = answer.status == Status::hit;
  const Interval t = is_hit ? answer.t : Interval{window.lo, window.lo};
  const Verdict timing = want.status == Status::miss
                             ? Verdict::false_hit
                             : judge_time(t, is_hit && answer.is_bracket,
                                          want.status == Status::hit ? want.touch.t : window.lo, allowance);
  if (timing == Verdict::right)
    return rules.margin > 0 || has_labels_of(answer, want) ? Verdict::right : Verdict::mislabelled;
  const bool excused =
      allowance.is_sane(t) && (timing == Verdict::late ? allowance.stays_shallow(t.lo - allowance.in_time(t))
                                                       : allowance.stops_near(t));
  return excused ? Verdict::right : timing;
}

}  // namespace

Verdict judge(const Case& asked, const Reply& reply, const Rules& rules) {
  if (reply.kind == Reply::Kind::hung) return Verdict::hang;
  if (reply.kind == Reply::Kind::crashed) return Verdict::crash;
  if (!reply.answer.status) return Verdict::unsupported;
  if (reply.answer.status == Status::error) return Verdict::error;
  return judge_answer(asked, reply.answer, rules);
}

}  // namespace osculate::fuzz
