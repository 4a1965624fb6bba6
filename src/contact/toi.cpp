#include "contact/toi.hpp"

#include "contact/depth.hpp"
#include "contact/encounter.hpp"
#include "contact/filtered.hpp"
#include "contact/inquiry.hpp"
#include "contact/point_depth.hpp"
#include "contact/safe_time.hpp"
#include "contact/sliding.hpp"
#include "kernel/filter.hpp"
#include "kernel/single.hpp"
#include "numeric/environment.hpp"

#include <cfloat>

namespace osculate {
namespace detail {
namespace {

void report_overlap(Scene& scene, const Instant& start, Impact& impact) {
  impact.status = Status::overlap;
  const auto is_lost = [](const Ball& depth) { return depth.middle <= depth.radius.scaled(56); };
  Depth depth = depth_at(scene, start.lo(), scene.budget().capped(first_bits));
  // A depth that is lost in that precision is measured again, down to the least double.
  if (is_lost(depth.value)) depth = depth_at(scene, start.lo(), scene.budget().capped(1536));
  const Dyadic most = depth.value.middle + (is_lost(depth.value) ? depth.value.radius : Dyadic());
  impact.depth = std::max(most.enclosure().hi, DBL_TRUE_MIN);
  impact.normal = depth.normal;
}

/// Examines the candidates until one ends the query. Of a hit, it leaves out the safe time.
Impact search(Inquiry& inquiry) {
  const Settings& settings = inquiry.settings();
  Impact impact;
  impact.status = Status::miss;
  while (Instant* instant = inquiry.next()) {
    Encounter encounter(inquiry.scene(), *instant);
    const State state = encounter.state(Side::at);
    if (state == State::apart) continue;
    if (state == State::penetrating) {
      if (!inquiry.at_start()) throw Error("the deepest precision left the first touch unclear");
      report_overlap(inquiry.scene(), *instant, impact);
      break;
    }
    if (settings.first == First::contact || encounter.state(Side::after) == State::penetrating) {
      impact.status = Status::hit;
      encounter.describe(impact);
      impact.t = inquiry.bracket(*instant);
      break;
    }
    impact.depth_bound = std::max(impact.depth_bound, encounter.depth_bound());
  }
  impact.stage = inquiry.scene().budget().used_precise() ? Stage::precise : Stage::spectral;
  return impact;
}

/// The true threshold lies between two rounded ones, so its time lies between theirs. A miss of the shallow
/// one is a proof. If only the shallow one is hit there, the gap came within rounding of the threshold.
void check_against_deep(Inquiry& shallow, double clear_until, Impact& impact) {
  const Settings& settings = shallow.settings();
  Inquiry inquiry(shallow.scene().body(0), shallow.scene().body(1), settings, clear_until,
                  shallow.scene().budget(), shallow.recorder(), Threshold::deep);
  Impact deep = search(inquiry);
  const double near = impact.t.hi + 0x1p-40 * (settings.window.hi - settings.window.lo);
  if (deep.status == Status::hit && deep.t.lo <= near) {
    impact.t.hi = std::max(impact.t.hi, deep.t.hi);
    return;
  }
  if (deep.status == Status::miss && settings.window.hi <= near) {
    impact.t.hi = settings.window.hi;
  } else {
    impact = std::move(deep);
  }
  impact.depth_bound = std::max(impact.depth_bound, shallow.threshold_error());
}

Impact answer(Inquiry& inquiry, double clear_until) {
  const Interval window = inquiry.settings().window;
  Impact impact = search(inquiry);
  if (impact.status == Status::hit && inquiry.threshold_error())
    check_against_deep(inquiry, clear_until, impact);
  const bool hit = impact.status == Status::hit;
  if (std::optional<Touch> sunken = first_sunken_point(inquiry, hit ? impact.t.lo : window.hi);
      sunken && (!hit || sunken->t.hi < impact.t.lo)) {
    static_cast<Touch&>(impact) = std::move(*sunken);
    impact.status = Status::hit;
  }
  const Scene* const only = &inquiry.scene();
  impact.t_safe = impact.status == Status::hit    ? safe_time({&only, 1}, window.lo, impact.t.lo)
                  : impact.status == Status::miss ? window.hi
                                                  : window.lo;
  return impact;
}

/// The spectral and precise stages.
Impact solve_after(const Body& a, const Body& b, const Settings& settings, double clear_until, Trace* trace) {
  try {
    Budget budget = budget_for(settings);
    Recorder recorder(trace, budget);
    Inquiry inquiry(a, b, settings, clear_until, budget, recorder.if_wanted());
    return answer(inquiry, clear_until);
  } catch (const Error& error) {
    return refusal(error, settings);
  }
}

[[gnu::always_inline]] inline Verdict try_filter(const Body& a, const Body& b, const Settings& settings,
                                                 Trace* trace) {
  for (const Body* body : {&a, &b}) ShapeData::of(body->shape).prefetch_hull();
  Task task;
  if (!make_task(a, b, settings, task)) return verdict_at(settings.window.lo, Outcome::undecided);
  if (trace == nullptr) return run_single(task, nullptr);
  const std::function<void(double)> record = [trace](double t) {
    if (trace->filter_times.size() < Trace::most_steps) {
      trace->filter_times.push_back(t);
    } else {
      trace->truncated = true;
    }
  };
  return run_single(task, &record);
}

Impact solve_from(const Body& a, const Body& b, const Settings& settings, const Verdict& verdict,
                  Trace* trace) {
  Impact impact;
  if (!accept_verdict(a, b, settings, verdict, impact))
    impact = solve_past_filter(a, b, settings, verdict.lo, trace);
  return impact;
}

}  // namespace

Impact refusal(const Error& error, const Settings& settings) {
  Impact impact;
  impact.t_safe = settings.window.lo;
  impact.message = error.what();
  return impact;
}

Impact solve_past_filter(const Body& a, const Body& b, const Settings& settings, double clear_until,
                         Trace* trace) {
  std::optional<Impact> sliding =
      clear_until == settings.window.lo ? answer_sliding(a, b, settings) : std::nullopt;
  return sliding ? std::move(*sliding) : solve_after(a, b, settings, clear_until, trace);
}

Impact solve(const Body& a, const Body& b, const Settings& settings, Method method, Trace* trace) {
  if (method == Method::spectral) return solve_after(a, b, settings, settings.window.lo, trace);
  return solve_from(a, b, settings, try_filter(a, b, settings, trace), trace);
}

Impact solve_portably(const Query& query) {
  Task task;
  const bool fits = make_task(query.a, query.b, query.settings, task);
  return solve_from(query.a, query.b, query.settings,
                    fits ? run_filter(task) : verdict_at(query.settings.window.lo, Outcome::undecided),
                    nullptr);
}

std::optional<double> filter_until(const Body& a, const Body& b, const Settings& settings, Trace* trace) {
  const Verdict verdict = try_filter(a, b, settings, trace);
  return verdict.outcome == Outcome::miss ? std::nullopt : std::optional(verdict.lo);
}

}  // namespace detail

Impact time_of_impact(const Query& query, Method method) {
  const detail::DefaultEnvironment environment;
  return detail::solve(query.a, query.b, query.settings, method);
}

Impact trace_impact(const Query& query, Trace& trace, Method method) {
  const detail::DefaultEnvironment environment;
  trace = {};
  return detail::solve(query.a, query.b, query.settings, method, &trace);
}

}  // namespace osculate
