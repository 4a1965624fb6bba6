// The public queries of two bodies in space, and of one body against a list.

#include "ccd/rigid3d/advance/filter.hpp"
#include "ccd/rigid3d/classify/contact_classifier.hpp"
#include "ccd/rigid3d/context/query_context.hpp"
#include "ccd/rigid3d/motion/kinematics.hpp"
#include "ccd/rigid3d/query/exact_impact.hpp"
#include "ccd/rigid3d/query/list_geometry.hpp"
#include "ccd/rigid3d/query/magnified.hpp"
#include "ccd/rigid3d/query/safe_time.hpp"
#include "ccd/search/list_search.hpp"
#include "core/environment.hpp"

namespace osculate::detail::rigid3d {
namespace {

/// Records how far the filter got. `left` and `impact` are its results.
void trace_filter(std::optional<double> left, const space::Impact& impact, Interval window,
                  space::Trace& trace) {
  const double until = left ? *left : impact.status == Status::hit ? impact.t.lo : impact.t_safe;
  if (until > window.lo) trace.filter_times.push_back(until);
}

space::Timeline timeline_of(const space::Query& query, Method method, space::Trace* trace) {
  const DefaultEnvironment environment;
  return timeline_or_error<space::Timeline>(
      query.settings, [&](const Settings& settings, space::Timeline& timeline) {
        space::Impact first;
        const std::optional<double> left =
            method == Method::spectral ? settings.window.lo : run_filter(query.a, query.b, settings, first);
        if (trace != nullptr) trace_filter(left, first, settings.window, *trace);
        if (!left && first.status == Status::miss) return;
        BudgetMeter budget = budget_for(settings);
        TraceRecorder recorder(trace, budget);
        QueryContext context(query.a, query.b, settings, left.value_or(first.t_safe), budget,
                             recorder.if_wanted());
        scan_for_events<ContactClassifier>(context, timeline);
      });
}

}  // namespace

space::Impact InSpace::solve(const Body& a, const Body& b, const Settings& settings, Method method,
                             space::Trace* trace) {
  Impact impact;
  const std::optional<double> clear_until =
      method == Method::spectral ? settings.window.lo : run_filter(a, b, settings, impact);
  if (trace != nullptr) trace_filter(clear_until, impact, settings.window, *trace);
  if (clear_until) impact = solve_exactly(a, b, settings, *clear_until, trace);
  return impact;
}

bool InSpace::filter_proves_miss(const Body& a, const Body& b, const Settings& settings) {
  Impact impact;
  return !run_filter(a, b, settings, impact) && impact.status == Status::miss;
}

void InSpace::check_query(const Body& a, const Body& b, const Settings& settings) {
  rigid3d::check_query(a, b, settings);
}

void InSpace::check_other(const Body& a, const Body& b, Interval window) { check_query(a, b, {window}); }

// The radius includes room for the rounding in `arrival_time`, as in the plane.
double InSpace::bounding_radius(const Body& body, double far) {
  const ShapeData& shape = ShapeData::of(body.shape);
  if (shape.has_half_space()) return infinity;
  return shape.reach() + shape.rounding() + taxicab(body.motion.centre) + 16 * pose_error(body, far);
}

double InSpace::arrival_time(const Body& a, const Body& b, double reach, Interval window) {
  return rigid3d::arrival_time(a.motion, b.motion, reach, window);
}

double InSpace::safe_time(const Body& a, const Body& b, const Settings& settings, Method method, double t) {
  // The filter can often prove that the bodies are further apart than rounding can move them.
  if (method == Method::automatic && !ShapeData::of(a.shape).has_half_space() &&
      !ShapeData::of(b.shape).has_half_space()) {
    const double separation = above(settings.separation + 2 * (pose_error(a, t) + pose_error(b, t)));
    if (filter_proves_miss(a, b, {.window = {t, t}, .separation = separation})) return t;
  }
  stop_if_asked();
  BudgetMeter budget = budget_for(settings);
  QueryContext context(a, b, settings, settings.window.lo, budget);
  return rigid3d::safe_time(context.bodies(), settings.window.lo, t);
}

}  // namespace osculate::detail::rigid3d

namespace osculate::space {

using detail::rigid3d::InSpace;

Impact time_of_impact(const Query& query, Method method) {
  const detail::DefaultEnvironment environment;
  return InSpace::solve(query.a, query.b, query.settings, method);
}

FirstImpact first_impact(const Body& a, std::span<const Body> others, const Settings& settings,
                         Method method) {
  const detail::DefaultEnvironment environment;
  return detail::search_list<InSpace>(a, others, settings, method);
}

Timeline find_events(const Query& query, Method method) {
  const detail::DefaultEnvironment environment;
  const auto large = detail::rigid3d::Magnified::of(query.a, query.b, query.settings);
  Timeline timeline = detail::rigid3d::timeline_of(large ? large->query : query, method, nullptr);
  if (!large) return timeline;
  for (Event& event : timeline.events) large->restore(event);
  return timeline;
}

Impact trace_impact(const Query& query, Trace& trace, Method method) {
  const detail::DefaultEnvironment environment;
  trace = {};
  return InSpace::solve(query.a, query.b, query.settings, method, &trace);
}

Timeline trace_events(const Query& query, Trace& trace, Method method) {
  trace = {};
  return detail::rigid3d::timeline_of(query, method, &trace);
}

std::string_view name(Features features) noexcept {
  constexpr std::array names{"vertex-vertex", "vertex-edge", "edge-edge",
                             "vertex-face",   "edge-face",   "face-face"};
  const auto i = static_cast<std::size_t>(features);
  return i < names.size() ? names[i] : "";
}

}  // namespace osculate::space
