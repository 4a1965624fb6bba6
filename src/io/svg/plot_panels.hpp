#pragma once

#include <osculate/budget.hpp>
#include <osculate/events.hpp>
#include <osculate/space.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <span>
#include <string>

namespace osculate::io {

inline constexpr double page_width = 760;
/// Only this many events or roots get a number and a caption.
inline constexpr std::size_t most_labels = 12;
inline constexpr std::array<std::string_view, 2> body_colours{"#0072b2", "#d55e00"};

/// A rectangle of the picture, in pixels.
struct Panel {
  double x;
  double y;
  double width;
  double height;

  [[nodiscard]] std::string rectangle(std::string_view style) const {
    return fmt::format("<rect x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\" {}/>\n", x, y, width, height,
                       style);
  }
};

template <class AnyTimeline>
auto labelled(const AnyTimeline& timeline) {
  return std::span(timeline.events).first(std::min(timeline.events.size(), most_labels));
}

template <class AnyEvent>
std::string event_caption(const AnyEvent& event, std::size_t number) {
  const double t = event.t.lo / 2 + event.t.hi / 2 + 0.0;
  const std::string term = event.until ? fmt::format("until {:.9g}", *event.until)
                                       : fmt::format("order {}, sign {:+}", event.order, event.sign);
  return fmt::format("{}.  t = {:.9g}:  {}, {}, {}", number, t, name(event.transition), term,
                     name(event.features));
}

template <class AnyTimeline>
std::vector<std::string> event_captions(const AnyTimeline& timeline) {
  std::vector<std::string> captions;
  for (const auto& event : labelled(timeline)) captions.push_back(event_caption(event, captions.size() + 1));
  if (captions.size() < timeline.events.size())
    captions.push_back(fmt::format("and {} more", timeline.events.size() - captions.size()));
  if (captions.empty()) captions.push_back(fmt::format("No events: {} throughout.", name(timeline.initial)));
  return captions;
}

/// A dot with its number. The numbers alternate between above and below, so that close neighbours can be
/// read.
inline std::string marker(Vec2 at, std::size_t number) {
  return fmt::format(
      "<circle cx=\"{:.2f}\" cy=\"{:.2f}\" r=\"3.5\"/><text x=\"{:.2f}\" y=\"{:.2f}\" font-weight=\"bold\" "
      "stroke=\"#fff\" stroke-width=\"3\" paint-order=\"stroke\">{}</text>\n",
      at.x, at.y, at.x + 5, at.y + (number % 2 == 1 ? -7 : 16), number);
}

/// A marker with a stroke along a normal, whose y points up.
inline std::string contact_marker(Vec2 at, Vec2 normal, std::size_t number) {
  return fmt::format(R"(<path d="M{:.2f} {:.2f}l{:.2f} {:.2f}" stroke="#222"/>)", at.x, at.y, 22 * normal.x,
                     -22 * normal.y) +
         marker(at, number);
}

/// The names of the bodies in their colours, and then `rest`, above a panel.
inline std::string body_legend(Panel panel, std::string_view rest) {
  return fmt::format(
      "<text x=\"{}\" y=\"{}\" text-anchor=\"end\"><tspan fill=\"{}\" font-weight=\"bold\">a</tspan> and "
      "<tspan fill=\"{}\" font-weight=\"bold\">b</tspan>{}</text>\n",
      panel.x + panel.width, panel.y - 4, body_colours[0], body_colours[1], rest);
}

/// The work that a picture spends on one exact gap in space, which is some tenths of a second.
inline constexpr std::size_t most_work_for_gap = 1'000'000;

/// The caller's budget, with less work if it allows more.
inline Budget with_work_at_most(std::size_t work) {
  Budget budget = detail::current_budget;
  budget.work = std::min(budget.work, work);
  return budget;
}

/// The time that is `fraction` of the way through the window.
inline double time_at(Interval window, double fraction) {
  return std::clamp(window.lo + (window.hi - window.lo) * fraction, window.lo, window.hi);
}

/// Ends the sampling of a curve after five seconds, or as soon as the call is cancelled.
class SamplingDeadline {
 public:
  [[nodiscard]] bool has_passed() const {
    const std::atomic<bool>* const cancel = detail::current_budget.cancel;
    return std::chrono::steady_clock::now() > end_ || (cancel != nullptr && *cancel);
  }

 private:
  std::chrono::steady_clock::time_point end_ = std::chrono::steady_clock::now() + std::chrono::seconds(5);
};

struct Curve {
  std::string name;
  std::string variable;
  Interval span;
  std::vector<Vec2> samples;   ///< Sorted by x. A y that is NaN breaks the line.
  std::vector<double> marked;  ///< The roots that get a number.
};

/// The whole picture. The title is written as text, and the captions go below the lowest panel.
[[nodiscard]] std::string page(std::string_view title, std::string_view panels, Panel lowest,
                               std::span<const std::string> captions);
[[nodiscard]] std::string draw_curve(const Curve& curve, Panel panel);
[[nodiscard]] std::string draw_shapes(const Query& query, const Timeline& timeline, Panel panel);
[[nodiscard]] Curve gap_curve(const Query& query, const Timeline& timeline);
[[nodiscard]] Curve gap_curve(const space::Query& query, const space::Timeline& timeline);

}  // namespace osculate::io
