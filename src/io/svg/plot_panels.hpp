#pragma once

#include <osculate/budget.hpp>
#include <osculate/events.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <span>
#include <string>

namespace osculate::io {

inline constexpr double page_width = 760;
/// Only this many events or roots get a number and a caption.
inline constexpr std::size_t most_labels = 12;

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

inline std::span<const Event> labelled(const Timeline& timeline) {
  return std::span(timeline.events).first(std::min(timeline.events.size(), most_labels));
}

/// A dot with its number. The numbers alternate between above and below, so that close neighbours can be
/// read.
inline std::string marker(Vec2 at, std::size_t number) {
  return fmt::format(
      "<circle cx=\"{:.2f}\" cy=\"{:.2f}\" r=\"3.5\"/><text x=\"{:.2f}\" y=\"{:.2f}\" font-weight=\"bold\" "
      "stroke=\"#fff\" stroke-width=\"3\" paint-order=\"stroke\">{}</text>\n",
      at.x, at.y, at.x + 5, at.y + (number % 2 == 1 ? -7 : 16), number);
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
[[nodiscard]] std::string draw_gap(const Query& query, const Timeline& timeline, Panel panel);

}  // namespace osculate::io
