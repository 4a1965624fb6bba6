#include "io/plot.hpp"

#include "io/plot_panels.hpp"
#include "io/text.hpp"

#include <osculate/limits.hpp>

#include <fmt/format.h>

namespace osculate::io {
namespace {

constexpr double width = 760;
constexpr double row_height = 18;

std::string caption(const Event& event, std::size_t number) {
  const double t = event.t.lo / 2 + event.t.hi / 2 + 0.0;
  const std::string term = event.until ? fmt::format("until {:.9g}", *event.until)
                                       : fmt::format("order {}, sign {:+}", event.order, event.sign);
  return fmt::format("{}.  t = {:.9g}:  {}, {}, {}", number, t, name(event.transition), term,
                     name(event.features));
}

}  // namespace

std::string plot(const Query& query, std::string_view title, Method method) {
  Query tight = query;
  tight.settings.tolerance = 0;
  const Timeline timeline = find_events(tight, method);
  if (timeline.error) throw Error(*timeline.error);

  std::vector<std::string> captions;
  for (const Event& event : labelled(timeline)) captions.push_back(caption(event, captions.size() + 1));
  if (captions.size() < timeline.events.size())
    captions.push_back(fmt::format("and {} more", timeline.events.size() - captions.size()));
  if (captions.empty()) captions.push_back(fmt::format("No events: {} throughout.", name(timeline.initial)));

  const Panel shapes{20, 44, width - 40, 320};
  const Panel gap{84, 388, width - 104, 200};
  double y = gap.y + gap.height + 50;
  const double height = y + row_height * static_cast<double>(captions.size());
  const std::string text = xml_text(shortened(title, 64));
  std::string svg = fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} {1}\" "
      "font-family=\"sans-serif\" font-size=\"12\" fill=\"#222\">\n<title>{2}</title>\n"
      "<rect width=\"{0}\" height=\"{1}\" fill=\"#fff\"/>\n"
      "<text x=\"20\" y=\"28\" font-size=\"16\" font-weight=\"bold\">{2}</text>\n",
      width, height, text);
  svg += draw_shapes(query, timeline, shapes);
  svg += draw_gap(query, timeline, gap);
  for (const std::string& line : captions) {
    svg += fmt::format("<text x=\"{}\" y=\"{}\">{}</text>\n", gap.x, y, line);
    y += row_height;
  }
  return svg + "</svg>\n";
}

}  // namespace osculate::io
