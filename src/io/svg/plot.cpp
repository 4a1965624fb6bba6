#include "io/svg/plot.hpp"

#include "io/svg/plot_panels.hpp"
#include "io/svg/space_scene.hpp"
#include "io/text/text.hpp"

#include <osculate/limits.hpp>

namespace osculate::io {
namespace {

constexpr Panel shapes_panel{20, 44, page_width - 40, 320};
constexpr Panel gap_panel{84, 388, page_width - 104, 200};

}  // namespace

std::string plot(const Query& query, std::string_view title, Method method) {
  Query tight = query;
  tight.settings.tolerance = 0;
  const Timeline timeline = find_events(tight, method);
  if (timeline.error) throw Error(*timeline.error);
  return page(title,
              draw_shapes(query, timeline, shapes_panel) + draw_curve(gap_curve(query, timeline), gap_panel),
              gap_panel, event_captions(timeline));
}

std::string plot(const space::Query& query, std::string_view title, Method method) {
  const SpaceScene scene(query, method);
  return page(title, draw_shapes(scene, shapes_panel) + draw_curve(scene.gap, gap_panel), gap_panel,
              captions_of(scene));
}

}  // namespace osculate::io
