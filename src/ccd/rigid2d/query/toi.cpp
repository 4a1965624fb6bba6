#include "ccd/rigid2d/query/toi.hpp"

#include "ccd/rigid2d/advance/adapter.hpp"
#include "ccd/rigid2d/advance/filter.hpp"
#include "ccd/rigid2d/query/sliding.hpp"
#include "core/environment.hpp"

namespace osculate {
namespace detail {
namespace {

/// Runs the filter with SIMD, and records its steps if there is a trace.
struct WithSimd {
  template <class AnyTask, class AnyVerdict>
  OSCULATE_HOST void operator()(const AnyTask& task, AnyVerdict& verdict) const {
    if (trace == nullptr) return run_single(task, verdict);
    const StepObserver record = [this](double t) {
      if (trace->filter_times.size() < Trace::most_steps) {
        trace->filter_times.push_back(t);
      } else {
        trace->truncated = true;
      }
    };
    run_single(task, verdict, &record);
  }

  Trace* trace;
};

/// Gives the query to whichever filter takes it.
template <class Run>
OSCULATE_HOST void filter_query(const Body& a, const Body& b, const Settings& settings, Run run,
                                OutlineVerdict& verdict) {
  for (const Body* body : {&a, &b}) ShapeData::of(body->shape).prefetch_hull();
  if (Task task; make_task(a, b, settings, task)) return run(task, static_cast<Verdict&>(verdict));
  if (OutlineTask task; make_task(a, b, settings, task)) return run(task, verdict);
  static_cast<Verdict&>(verdict) = verdict_at(settings.window.lo, Outcome::undecided);
}

template <class Run>
OSCULATE_HOST Impact solve_with(const Body& a, const Body& b, const Settings& settings, Run run,
                                Trace* trace) {
  OutlineVerdict verdict;
  filter_query(a, b, settings, run, verdict);
  Impact impact;
  if (verdict.outcome == Outcome::undecided) {
    impact = solve_past_filter(a, b, settings, verdict.lo, trace);
  } else if (verdict.outcome == Outcome::miss) {
    impact.status = Status::miss;
    impact.t_safe = settings.window.hi;
  } else {
    write_verdict(ShapeData::of(a.shape), ShapeData::of(b.shape), verdict, impact, verdict.part);
  }
  return impact;
}

}  // namespace

Impact solve_past_filter(const Body& a, const Body& b, const Settings& settings, double clear_until,
                         Trace* trace) {
  std::optional<Impact> sliding =
      clear_until == settings.window.lo ? answer_sliding(a, b, settings) : std::nullopt;
  return sliding ? std::move(*sliding) : solve_exactly(a, b, settings, clear_until, trace);
}

Impact solve(const Body& a, const Body& b, const Settings& settings, Method method, Trace* trace) {
  if (method == Method::spectral) return solve_exactly(a, b, settings, settings.window.lo, trace);
  return solve_with(a, b, settings, WithSimd{trace}, trace);
}

Impact solve_portably(const Query& query) {
  return solve_with(
      query.a, query.b, query.settings, [](const auto& task, auto& verdict) { run_portably(task, verdict); },
      nullptr);
}

std::optional<double> filter_until(const Body& a, const Body& b, const Settings& settings, Trace* trace) {
  OutlineVerdict verdict;
  filter_query(a, b, settings, WithSimd{trace}, verdict);
  return verdict.outcome == Outcome::miss ? std::nullopt : std::optional(verdict.safe);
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
