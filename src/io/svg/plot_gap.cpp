#include "ccd/rigid3d/query/distance.hpp"
#include "core/budget.hpp"
#include "io/svg/plot_panels.hpp"

#include <osculate/distance.hpp>

#include <bit>
#include <cmath>
#include <functional>

namespace osculate::io {
namespace {

/// Samples the gap in time order, including the events, and closely enough to follow bodies that turn at the
/// rate `spin`. The spacing is halved in passes, so shapes that are slow to measure still get an even curve.
template <class AnyTimeline>
Curve sample_gap(Interval window, double spin, const AnyTimeline& timeline,
                 const std::function<double(double)>& gap) {
  Curve curve{"gap", "t", window, {}, {}};
  const auto measure = [&](double fraction) {
    const double t = time_at(window, fraction);
    curve.samples.push_back({t, gap(t)});
  };
  const unsigned intervals =
      std::bit_ceil(static_cast<unsigned>(std::min(400 + 8 * spin * (window.hi - window.lo), 8000.0)));
  const SamplingDeadline deadline;
  measure(0);
  measure(1);
  for (unsigned parts = 2; parts <= intervals && !deadline.has_passed(); parts *= 2) {
    for (unsigned i = 1; i < parts; i += 2) measure(static_cast<double>(i) / parts);
  }
  for (const auto& event : labelled(timeline))
    curve.samples.push_back({curve.marked.emplace_back(event.t.lo), 0});
  std::ranges::stable_sort(curve.samples, {}, &Vec2::x);
  return curve;
}

/// An enclosure that holds the separation is drawn as a touch, so that rounding does not fill the plot.
double less_separation(Interval distance, double separation) {
  if (distance.lo <= separation && separation <= distance.hi) return 0;
  return distance.lo / 2 + distance.hi / 2 - separation;
}

bool has_mesh(const space::Body& body) {
  return std::ranges::any_of(body.shape.parts(),
                             [](const space::Part& part) { return !part.triangles.empty(); });
}

/// The exact gap is slow, so it is asked only for the depth of bodies that meet, and only if that is cheap.
Interval distance_in_space(const space::Query& query, bool wants_depth, double t) {
  const double estimate = detail::rigid3d::estimate_gap(query.a, query.b, t);
  if (estimate > 0) return {estimate, estimate};
  if (!wants_depth) return {};
  try {
    const BudgetScope limited(with_work_at_most(most_work_for_gap));
    const Interval gap = space::gap_at(query.a, query.b, t).value;
    // For bodies of several parts, the lower end is the depth that an overlap reports.
    return gap.hi < 0 ? Interval{gap.lo, gap.lo} : gap;
  } catch (const Error&) {
    detail::stop_if_asked();
    return {estimate, estimate};
  }
}

}  // namespace

Curve gap_curve(const Query& query, const Timeline& timeline) {
  const double spin = std::abs(query.a.motion.angular_velocity) + std::abs(query.b.motion.angular_velocity);
  return sample_gap(query.settings.window, spin, timeline, [&query](double t) {
    return less_separation(gap_at(query.a, query.b, t).value, query.settings.separation);
  });
}

Curve gap_curve(const space::Query& query, const space::Timeline& timeline) {
  double spin = 0;
  for (const Vec3 w : {query.a.motion.angular_velocity, query.b.motion.angular_velocity})
    spin += std::hypot(w.x, w.y, w.z);
  const bool wants_depth = !has_mesh(query.a) && !has_mesh(query.b);
  Curve curve = sample_gap(query.settings.window, spin, timeline, [&](double t) {
    return less_separation(distance_in_space(query, wants_depth, t), query.settings.separation);
  });
  if (!wants_depth) curve.name = "gap, without the depth of an overlap";
  return curve;
}

}  // namespace osculate::io
