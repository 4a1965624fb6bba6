// The right answer comes from how the case was built. Only a margin needs the library, to measure the gap.

#include "fuzz/verdict.hpp"

#include <osculate/distance.hpp>

#include <algorithm>
#include <cmath>

namespace osculate::fuzz {
namespace {

/// Whether the bodies are no further apart than the margin at that time.
bool stops_near(const Query& query, double t, double margin) {
  const Interval window = query.settings.window;
  return margin > 0 && gap_at(query.a, query.b, std::clamp(t, window.lo, window.hi)).value.lo <=
                           query.settings.separation + margin;
}

/// Whether they get no deeper than the margin up to that time.
bool stays_shallow(Query query, double t, double margin) {
  if (margin == 0) return false;
  Settings& settings = query.settings;
  const double start = settings.window.lo;
  settings.window.hi = std::clamp(t, start, settings.window.hi);
  settings.first = First::penetration;
  settings.slop = margin + std::min(0.0, gap_at(query.a, query.b, start).value.hi - settings.separation);
  return settings.slop > 0 && time_of_impact(query).status == Status::miss;
}

/// A bracket must hold the time, and the tolerance is for its width.
Verdict judge_time(Interval given, bool is_bracket, double truth, Interval window, double share) {
  const double size = std::max(std::abs(truth), std::abs(given.hi));
  // The factor keeps the rounding of the product from failing a bracket that is just as wide as allowed.
  const double allowed =
      std::max(share * (window.hi - window.lo) * (1 + 0x1p-20), 4 * (std::nextafter(size, HUGE_VAL) - size));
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

Verdict judge_answer(const Query& query, const ExpectedImpact& want, const io::Answer& answer,
                     const Rules& rules) {
  const Interval window = query.settings.window;
  if (answer.status == Status::miss) {
    return want.status == Status::miss || stays_shallow(query, window.hi, rules.margin) ? Verdict::right
                                                                                        : Verdict::missed;
  }
  const bool is_hit = answer.status == Status::hit;
  const Interval t = is_hit ? answer.t : Interval{window.lo, window.lo};
  const Verdict timing =
      want.status == Status::miss
          ? Verdict::false_hit
          : judge_time(t, is_hit && answer.is_bracket, want.status == Status::hit ? want.touch.t : window.lo,
                       window, rules.tolerance);
  if (timing == Verdict::right)
    return rules.margin > 0 || has_labels_of(answer, want) ? Verdict::right : Verdict::mislabelled;
  const bool excused = timing == Verdict::late ? stays_shallow(query, t.hi, rules.margin)
                                               : stops_near(query, t.lo, rules.margin);
  return excused ? Verdict::right : timing;
}

}  // namespace

Verdict judge(const Case& asked, const Reply& reply, const Rules& rules) {
  if (reply.kind == Reply::Kind::hung) return Verdict::hang;
  if (reply.kind == Reply::Kind::crashed) return Verdict::crash;
  if (!reply.answer.status) return Verdict::unsupported;
  if (reply.answer.status == Status::error) return Verdict::error;
  return judge_answer(asked.query, asked.expected(rules.first), reply.answer, rules);
}

}  // namespace osculate::fuzz
