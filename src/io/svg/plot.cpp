#include "io/svg/plot.hpp"

#include "io/svg/plot_panels.hpp"
#include "io/text/text.hpp"

#include <osculate/limits.hpp>

#include <fmt/format.h>

namespace osculate::io {
namespace {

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

  const Panel shapes{20, 44, page_width - 40, 320};
  const Panel gap{84, 388, page_width - 104, 200};
  return page(title, draw_shapes(query, timeline, shapes) + draw_gap(query, timeline, gap), gap, captions);
}

std::string plot(const Query& query, const RecordInfo& record, Method method) {
  try {
    return plot(query, plain_id(record.id), method);
  } catch (const Error& error) {
    throw Error(record.message(error.what()));
  }
}

}  // namespace osculate::io
