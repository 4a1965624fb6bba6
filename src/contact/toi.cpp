#include "contact/toi.hpp"

#include "contact/filtered.hpp"
#include "contact/sliding.hpp"
#include "kernel/filter.hpp"
#include "kernel/single.hpp"
#include "numeric/environment.hpp"

namespace osculate {
namespace detail {
namespace {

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

Impact solve_past_filter(const Body& a, const Body& b, const Settings& settings, double clear_until,
                         Trace* trace) {
  std::optional<Impact> sliding =
      clear_until == settings.window.lo ? answer_sliding(a, b, settings) : std::nullopt;
  return sliding ? std::move(*sliding) : solve_exactly(a, b, settings, clear_until, trace);
}

Impact solve(const Body& a, const Body& b, const Settings& settings, Method method, Trace* trace) {
  if (method == Method::spectral) return solve_exactly(a, b, settings, settings.window.lo, trace);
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
