#include "io/plot_panels.hpp"

#include <osculate/distance.hpp>

#include <bit>
#include <chrono>
#include <cmath>

namespace osculate::io {
namespace {

/// A power of two that is enough to follow the spin.
unsigned interval_count(const Query& query) {
  const double spin = std::abs(query.a.motion.angular_velocity) + std::abs(query.b.motion.angular_velocity);
  return std::bit_ceil(static_cast<unsigned>(
      std::min(400 + 8 * spin * (query.settings.window.hi - query.settings.window.lo), 8000.0)));
}

/// Time and gap, in time order. The events are among them. Shapes that are slow to measure get fewer.
std::vector<Vec2> sample(const Query& query, const Timeline& timeline) {
  std::vector<Vec2> samples;
  const auto measure = [&](double share) {
    const double t = time_at(query.settings.window, share);
    const Interval gap = gap_at(query.a, query.b, t).value;
    const double separation = query.settings.separation;
    samples.push_back(
        {t, gap.lo <= separation && separation <= gap.hi ? 0 : gap.lo / 2 + gap.hi / 2 - separation});
  };
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(5);
  measure(0);
  measure(1);
  for (unsigned parts = 2; parts <= interval_count(query) && std::chrono::steady_clock::now() < deadline;
       parts *= 2) {
    for (unsigned i = 1; i < parts; i += 2) measure(static_cast<double>(i) / parts);
  }
  for (const Event& event : labelled(timeline)) samples.push_back({event.t.lo, 0});
  std::ranges::stable_sort(samples, {}, &Vec2::x);
  return samples;
}

}  // namespace

std::string draw_gap(const Query& query, const Timeline& timeline, Panel panel) {
  const Interval window = query.settings.window;
  const std::vector<Vec2> samples = sample(query, timeline);
  Interval range;
  for (const Vec2 s : samples) range = {std::min(range.lo, s.y), std::max(range.hi, s.y)};
  const auto share = [](double x, Interval of) {
    return of.lo < of.hi ? (x - of.lo) / (of.hi - of.lo) : 0.5;
  };
  const auto pixel = [&](Vec2 s) {
    return Vec2{panel.x + panel.width * share(s.x, window),
                panel.y + panel.height * (0.88 - 0.76 * share(s.y, range))};
  };
  const auto label = [](Vec2 at, std::string_view anchor, const std::string& text) {
    return fmt::format("<text x=\"{:.2f}\" y=\"{:.2f}\" text-anchor=\"{}\">{}</text>\n", at.x, at.y, anchor,
                       text);
  };

  const double zero = pixel({window.lo, 0}).y;
  const double bottom = panel.y + panel.height;
  std::string svg = Panel{panel.x, zero, panel.width, bottom - zero}.rectangle("fill=\"#fbeee6\"") +
                    panel.rectangle(R"(fill="none" stroke="#bbb")") +
                    fmt::format("<path d=\"M{} {:.2f}h{}\" stroke=\"#888\"/>\n", panel.x, zero, panel.width);
  svg += R"(<polyline fill="none" stroke="#222" stroke-width="1.5" points=")";
  for (const Vec2 s : samples) svg += fmt::format("{:.2f},{:.2f} ", pixel(s).x, pixel(s).y);
  svg += "\"/>\n";

  svg += label({panel.x - 6, zero + 4}, "end", "0") + label({panel.x, panel.y - 5}, "start", "gap");
  for (const double value : {range.lo, range.hi}) {
    const double y = pixel({window.lo, value}).y;
    if (std::abs(y - zero) > 14) svg += label({panel.x - 6, y + 4}, "end", fmt::format("{:.3g}", value));
  }
  svg += label({panel.x, bottom + 16}, "start", fmt::format("t = {}", window.lo)) +
         label({panel.x + panel.width, bottom + 16}, "end", fmt::format("t = {}", window.hi));
  std::size_t number = 0;
  for (const Event& event : labelled(timeline)) svg += marker(pixel({event.t.lo, 0}), ++number);
  return svg;
}

}  // namespace osculate::io
