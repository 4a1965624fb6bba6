#pragma once

// The results and messages of queries that are invalid, past a limit or over their budget.

#include "core/budget.hpp"

#include <osculate/toi.hpp>

namespace osculate::detail {

class QueryContext;

/// The result of a query that is invalid or past a limit. It proves nothing.
[[nodiscard]] Impact refusal(std::string_view cause, const Settings& settings);

/// The result of a query that ran out of its budget. It says why, and how far the search had come. `context`
/// is null if the budget ran out while it was being built. The filter has then still cleared the time before
/// `clear_until`.
[[nodiscard]] Impact unfinished(const OverBudget& error, const QueryContext* context,
                                const Settings& settings, double clear_until);

/// Sets the time before which a refused query is proved to have no impact, in `t.lo` and in the message.
void set_proved_time(Impact& refused, double t, const Settings& settings);

/// The message for a search of events that ran out of its budget after it had found `events` of them.
[[nodiscard]] std::string unfinished_events(const OverBudget& error, const QueryContext& context,
                                            std::size_t events);

}  // namespace osculate::detail
