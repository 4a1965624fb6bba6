#pragma once

// The results and messages of rigid queries that are invalid, past a limit or over their budget. `Result` is
// the `Impact` of the plane or of space, and `Context` is described in scan.hpp.

#include "core/budget.hpp"

#include <osculate/toi.hpp>

namespace osculate::detail {

/// The meter for one query.
inline BudgetMeter budget_for(const Settings& settings) {
  return BudgetMeter(current_budget.work, settings.max_precision);
}

/// The shortest text that reads back as `t`.
[[nodiscard]] std::string time_as_text(double t);
/// Makes a refusal's message end with the time before which there is proved to be no impact.
void state_proved_time(std::string& message, double t, const Settings& settings);

/// The result of a query that is invalid or past a limit. It proves nothing.
template <class Result = Impact>
[[nodiscard]] Result refusal(std::string_view cause, const Settings& settings) {
  Result impact;
  impact.t = {settings.window.lo, settings.window.lo};
  impact.t_safe = settings.window.lo;
  impact.message = cause;
  return impact;
}

/// Sets the time before which a refused query is proved to have no impact, in `t.lo` and in the message.
template <class Result>
void set_proved_time(Result& refused, double t, const Settings& settings) {
  refused.t = {t, settings.window.hi};
  state_proved_time(refused.message, t, settings);
}

/// The error's message, and what the work was spent on. `context` is null if the budget ran out while it was
/// being built.
template <class Context>
[[nodiscard]] std::string with_cause(const OverBudget& error, const Context* context) {
  if (error.was_stopped) return error.what();
  return std::string(error.what()) + ", since " +
         (context == nullptr ? Context::cost_of_depth : context->main_cost());
}

/// The result of a query that ran out of its budget. It says why, and how far the search had come. Even
/// without a context, the filter has cleared the time before `clear_until`.
template <class Result, class Context>
[[nodiscard]] Result unfinished(const OverBudget& error, const Context* context, const Settings& settings,
                                double clear_until) {
  auto impact = refusal<Result>(with_cause(error, context), settings);
  set_proved_time(impact, context == nullptr ? clear_until : std::max(clear_until, context->searched_until()),
                  settings);
  return impact;
}

/// The message for a search of events that ran out of its budget after it had found `events` of them.
template <class Context>
[[nodiscard]] std::string unfinished_events(const OverBudget& error, const Context& context,
                                            std::size_t events) {
  const double until = context.searched_until();
  if (until == context.settings().window.lo) return with_cause(error, &context);
  return with_cause(error, &context) + "; the search was complete before t = " + time_as_text(until) +
         ", and had found " + std::to_string(events) + " events";
}

}  // namespace osculate::detail
