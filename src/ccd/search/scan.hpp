#pragma once

// The loops over the candidate instants of a query, for the plane and for space.
//
// A `Context` holds one query in the exact stages. It has `settings()` and `bodies()`, gives the instants
// through `next()`, `at_start()` and `bracket(instant)`, and describes a refusal through `searched_until()`,
// `main_cost()` and `cost_of_depth`. A `Classifier` is made from those bodies and an instant, and has
// `state(side)`, `describe(touch)` and `depth_bound()`.

#include "ccd/search/local_time.hpp"
#include "ccd/search/refusal.hpp"
#include "ccd/search/states.hpp"

#include <algorithm>
#include <vector>

namespace osculate::detail {

/// Which way to round a slop's threshold, the depth at which the query ends, if the starting depth is
/// irrational.
enum class Threshold : std::uint8_t { shallow, deep };

/// The bracket of an instant, within the query's tolerance. If the threshold was rounded, the brackets for
/// the shallow and the deep one will be joined, so each must be as narrow as possible.
inline Interval bracket_to_report(Instant& instant, const LocalTime& local_time, const Settings& settings,
                                  bool has_rounded_threshold, BudgetMeter& budget) {
  const double tolerance = settings.tolerance.value_or(1e-9 * (settings.window.hi - settings.window.lo));
  return local_time.bracket(instant, settings.window, has_rounded_threshold ? 0 : tolerance, budget);
}

/// A time in the window that is at most the local time `u`, which may be infinite.
inline double world_time_searched(double u, const LocalTime& local_time, Interval window) {
  u = std::min(u, local_time.local(window.hi).enclosure().lo);
  return std::clamp(local_time.world({u, u}).lo, window.lo, window.hi);
}

/// Examines the candidates until one ends the query. It does not set the safe time. For bodies that start
/// inside each other, `report_overlap(bodies, instant, impact)` sets the depth and the normal.
template <class Result, class Classifier, class Context, class ReportOverlap>
Result scan_for_impact(Context& context, ReportOverlap report_overlap) {
  const Settings& settings = context.settings();
  Result impact;
  impact.status = Status::miss;
  while (Instant* instant = context.next()) {
    Classifier classifier(context.bodies(), *instant);
    const State state = classifier.state(Side::at);
    if (state == State::apart) continue;
    if (state == State::penetrating) {
      if (!context.at_start()) throw Error("the deepest precision left the first touch unclear");
      impact.status = Status::overlap;
      report_overlap(context.bodies(), *instant, impact);
      break;
    }
    if (settings.first == First::contact || classifier.state(Side::after) == State::penetrating) {
      impact.status = Status::hit;
      classifier.describe(impact);
      impact.t = context.bracket(*instant);
      break;
    }
    impact.depth_bound = std::max(impact.depth_bound, classifier.depth_bound());
  }
  return impact;
}

/// The true threshold lies between a shallow and a deep rounded one, so the true time lies between their
/// times. A miss of the shallow threshold is therefore a proof, but a hit must be checked against the deep
/// one. If that is not hit at the same time, the gap only came within rounding of the threshold.
template <class Result>
void join_with_deep_threshold(Result& impact, Result deep, Interval window,
                              std::optional<double> threshold_error) {
  const double near = impact.t.hi + 0x1p-40 * (window.hi - window.lo);
  if (deep.status == Status::hit && deep.t.lo <= near) {
    impact.t.hi = std::max(impact.t.hi, deep.t.hi);
    return;
  }
  if (deep.status == Status::miss && window.hi <= near) {
    impact.t.hi = window.hi;
  } else {
    impact = std::move(deep);
  }
  impact.depth_bound = std::max(impact.depth_bound, threshold_error);
}

/// Examines all the candidates, and adds an event for each at which the bodies touch.
template <class Classifier, class Context, class Events>
void scan_for_events(Context& context, Events& timeline) try {
  using Event = typename decltype(timeline.events)::value_type;
  std::vector<Event>& events = timeline.events;
  std::size_t contacts = 0;
  while (Instant* instant = context.next()) {
    Classifier classifier(context.bodies(), *instant);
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
    if (rests) event.until = context.settings().window.hi;
    if (was_resting) events.back().until = event.t.lo;
    contacts += event.contacts.size();
    events.push_back(std::move(event));
    context.bodies().budget().hold(BudgetMeter::Store::results, events.capacity() * sizeof(Event) +
                                                                    contacts * sizeof(events[0].contacts[0]));
  }
} catch (const OverBudget& error) {
  throw Error(unfinished_events(error, context, timeline.events.size()));
}

/// Calls `fill(settings, timeline)` with the settings for a search of events, and puts any error in the
/// result.
template <class Events, class Fill>
Events timeline_or_error(Settings settings, Fill fill) {
  Events timeline;
  try {
    stop_if_asked();
    settings.first = First::contact;
    fill(settings, timeline);
  } catch (const Error& error) {
    timeline = {State::apart, {}, error.what()};
  }
  return timeline;
}

}  // namespace osculate::detail
