// The public `find_events`: it classifies every candidate instant in the window.

#include "ccd/rigid2d/classify/contact_classifier.hpp"
#include "ccd/rigid2d/context/query_context.hpp"
#include "ccd/rigid2d/query/toi.hpp"
#include "ccd/search/refusal.hpp"
#include "core/environment.hpp"

#include <osculate/events.hpp>

namespace osculate {
namespace {

using namespace detail;

Timeline timeline_of(const Query& query, Method method, Trace* trace) {
  const DefaultEnvironment environment;
  return timeline_or_error<Timeline>(query.settings, [&](const Settings& settings, Timeline& timeline) {
    const std::optional<double> clear_until =
        method == Method::spectral ? settings.window.lo : filter_until(query.a, query.b, settings, trace);
    if (!clear_until) return;
    BudgetMeter budget = budget_for(settings);
    TraceRecorder recorder(trace, budget);
    QueryContext context(query.a, query.b, settings, *clear_until, budget, recorder.if_wanted());
    scan_for_events<ContactClassifier>(context, timeline);
  });
}

}  // namespace

Timeline find_events(const Query& query, Method method) { return timeline_of(query, method, nullptr); }

Timeline trace_events(const Query& query, Trace& trace, Method method) {
  trace = {};
  return timeline_of(query, method, &trace);
}

}  // namespace osculate
