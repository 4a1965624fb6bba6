#include "dynamics/world/log.hpp"

namespace osculate::world::detail {
namespace {

/// Calls `use` with an event for each pair that touches, and its points.
template <class Use>
void for_each_touching_pair(const Group& group, std::span<const Vec2> impulses, Use use) {
  for (std::size_t first = 0, k = 0; first < group.points.size(); first = k) {
    const Group::Point& lead = group.points[first];
    ContactEvent event{group.cast.now, lead.key.a, lead.key.b};
    int count = 0;
    for (; k < group.points.size() && group.points[k].a == lead.a && group.points[k].b == lead.b; ++k) {
      const Group::Point& point = group.points[k];
      if (!point.touches()) continue;
      if (!impulses.empty()) event.impulse = event.impulse + impulses[k];
      // The first point, or the middle of its stretch.
      if (count == 1 && point.key.end == 1 && k > first && group.points[k - 1].touches() &&
          group.points[k - 1].key.end == 0) {
        event.point = 0.5 * (event.point + point.now.point);
        event.features = Features::edge_edge;
      } else if (count == 0) {
        event.point = point.now.point;
        event.normal = point.now.normal;
        event.features = point.at_corner ? Features::vertex_vertex : Features::vertex_edge;
      }
      ++count;
    }
    if (count > 0) use(event, std::span(group.points).subspan(first, k - first));
  }
}

}  // namespace

void log_impacts(const Group& group, std::span<const Vec2> impulses, std::pair<std::size_t, std::size_t> pair,
                 const Meeting& meeting, Log& log) {
  for_each_touching_pair(group, impulses, [&](ContactEvent event, std::span<const Group::Point> points) {
    const bool predicted = meeting.classified && std::pair(event.a, event.b) == pair;
    const auto closes = [](const Group::Point& point) {
      return point.touches() && point.closing > 1e3 * point.depths.creep();
    };
    if (!predicted && std::ranges::none_of(points, closes)) return;
    if (predicted) std::tie(event.features, event.order) = std::pair(meeting.features, meeting.order);
    ++group.cast.statistics.impacts;
    log.push_back(event);
  });
}

void log_rests(const Group& group, const Island& island, Log& log) {
  for_each_touching_pair(group, {}, [&](ContactEvent event, std::span<const Group::Point> points) {
    const Island* last = group.last_island(points[0]);
    const auto bears = [&](const Group::Point& point) {
      return point.touches() && island.find(point.key)->contact.force != Vec2{};
    };
    if ((last != nullptr && last->has_pair(points[0].key.a, points[0].key.b)) ||
        std::ranges::none_of(points, bears))
      return;
    event.transition = Transition::resting;
    event.order = 0;
    log.push_back(event);
  });
}

}  // namespace osculate::world::detail
