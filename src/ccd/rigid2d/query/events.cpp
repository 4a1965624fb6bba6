// The public `find_events`: it classifies every candidate instant in the window.

#include "ccd/rigid2d/classify/contact_classifier.hpp"
#include "ccd/rigid2d/context/query_context.hpp"
#include "ccd/rigid2d/context/refusal.hpp"
#include "ccd/rigid2d/query/toi.hpp"
#include "core/environment.hpp"

#include <osculate/events.hpp>

namespace osculate {
namespace {

using namespace detail;

void collect(QueryContext& context, Interval window, Timeline& timeline) {
  std::vector<Event>& events = timeline.events;
  std::size_t contacts = 0;
  while (Instant* instant = context.next()) {
    ContactClassifier classifier(context.bodies(), *instant);
    if (context.at_start()) timeline.initial = classifier.state(Side::at);
    if (classifier.state(Side::at) != State::touching) continue;
    // During a rest, features come and go without making an event.
    const bool rests = classifier.state(Side::after) == State::touching;
    const bool was_resting = !events.empty() && events.back().transition == Transition::resting;
    if (rests && was_resting) continue;
    if (events.size() == limits::events) {
      throw Error("the window holds more than the limit of " + std::to_string(limits::events) + " events");
    }
    Event event;
    classifier.describe(event);
    event.t = context.bracket(*instant);
    if (rests) event.until = window.hi;
    if (was_resting) events.back().until = event.t.lo;
    contacts += event.contacts.size();
    events.push_back(std::move(event));
    context.bodies().budget().hold(BudgetMeter::Store::results,
                                   events.capacity() * sizeof(Event) + contacts * sizeof(Contact));
  }
}

Timeline timeline_of(const Query& query, Method method, Trace* trace) {
  const DefaultEnvironment environment;
  Timeline timeline;
  try {
    stop_if_asked();
    Settings settings = query.settings;
    settings.first = First::contact;
    const std::optional<double> clear_until =
        method == Method::spectral ? settings.window.lo : filter_until(query.a, query.b, settings, trace);
    if (!clear_until) return timeline;
    BudgetMeter budget = budget_for(settings);
    TraceRecorder recorder(trace, budget);
    QueryContext context(query.a, query.b, settings, *clear_until, budget, recorder.if_wanted());
    try {
      collect(context, settings.window, timeline);
    } catch (const OverBudget& error) {
      throw Error(unfinished_events(error, context, timeline.events.size()));
    }
  } catch (const Error& error) {
    timeline = {State::apart, {}, error.what()};
  }
  return timeline;
}

}  // namespace

Timeline find_events(const Query& query, Method method) { return timeline_of(query, method, nullptr); }

Timeline trace_events(const Query& query, Trace& trace, Method method) {
  trace = {};
  return timeline_of(query, method, &trace);
}

}  // namespace osculate
