#include "io/svg/plot_panels.hpp"

#include <osculate/distance.hpp>

#include <bit>
#include <cmath>

namespace osculate::io {
namespace {

/// The number of sampling intervals: a power of two, large enough to follow the spin.
unsigned interval_count(const Query& query) {
  const double spin = std::abs(query.a.motion.angular_velocity) + std::abs(query.b.motion.angular_velocity);
  return std::bit_ceil(static_cast<unsigned>(
      std::min(400 + 8 * spin * (query.settings.window.hi - query.settings.window.lo), 8000.0)));
}

/// Samples of (time, gap) in time order, including the events. The spacing is halved in passes, so shapes
/// that are slow to measure still get an even curve.
std::vector<Vec2> sample(const Query& query, const Timeline& timeline) {
  std::vector<Vec2> samples;
  const auto measure = [&](double fraction) {
    const double t = time_at(query.settings.window, fraction);
    const Interval gap = gap_at(query.a, query.b, t).value;
    const double separation = query.settings.separation;
    samples.push_back(
        {t, gap.lo <= separation && separation <= gap.hi ? 0 : gap.lo / 2 + gap.hi / 2 - separation});
  };
  const SamplingDeadline deadline;
  measure(0);
  measure(1);
  for (unsigned parts = 2; parts <= interval_count(query) && !deadline.has_passed(); parts *= 2) {
    for (unsigned i = 1; i < parts; i += 2) measure(static_cast<double>(i) / parts);
  }
  for (const Event& event : labelled(timeline)) samples.push_back({event.t.lo, 0});
  std::ranges::stable_sort(samples, {}, &Vec2::x);
  return samples;
}

}  // namespace

std::string draw_gap(const Query& query, const Timeline& timeline, Panel panel) {
  std::vector<double> marked;
  for (const Event& event : labelled(timeline)) marked.push_back(event.t.lo);
  return draw_curve({"gap", "t", query.settings.window, sample(query, timeline), marked}, panel);
}

}  // namespace osculate::io
