#include "dynamics/world/event_log.hpp"

namespace osculate::world::detail {
namespace {

/// Calls `use` for each pair of bodies that touch, with an event for the pair and with the pair's points.
template <class Use>
void for_each_touching_pair(const Island& island, std::span<const Vec2> impulses, Use use) {
  for (std::size_t first = 0, k = 0; first < island.points.size(); first = k) {
    const Island::Point& lead = island.points[first];
    ContactEvent event{island.state.now, lead.key.a, lead.key.b};
    int count = 0;
    for (; k < island.points.size() && island.points[k].a == lead.a && island.points[k].b == lead.b; ++k) {
      const Island::Point& point = island.points[k];
      if (!point.touches()) continue;
      if (!impulses.empty()) event.impulse = event.impulse + impulses[k];
      // The event is at the first point. If the second is the other end of the same edge contact, it is
      // halfway between them.
      if (count == 1 && point.key.end == 1 && k > first && island.points[k - 1].touches() &&
          island.points[k - 1].key.end == 0) {
        event.point = 0.5 * (event.point + point.now.point);
        event.features = Features::edge_edge;
      } else if (count == 0) {
        event.point = point.now.point;
        event.normal = point.now.normal;
        event.features = point.at_corner ? Features::vertex_vertex : Features::vertex_edge;
      }
      ++count;
    }
    if (count > 0) use(event, std::span(island.points).subspan(first, k - first));
  }
}

}  // namespace

void log_impacts(const Island& island, std::span<const Vec2> impulses,
                 std::pair<std::size_t, std::size_t> pair, const Prediction& prediction, EventLog& log) {
  for_each_touching_pair(island, impulses, [&](ContactEvent event, std::span<const Island::Point> points) {
    const bool predicted = prediction.classified && std::pair(event.a, event.b) == pair;
    const auto closes = [](const Island::Point& point) {
      return point.touches() && point.closing > 1e3 * point.tolerances.creep_speed();
    };
    if (!predicted && std::ranges::none_of(points, closes)) return;
    if (predicted) std::tie(event.features, event.order) = std::pair(prediction.features, prediction.order);
    ++island.state.statistics.impacts;
    log.push_back(event);
  });
}

void log_rests(const Island& island, const IslandCache& island_cache, EventLog& log) {
  for_each_touching_pair(island, {}, [&](ContactEvent event, std::span<const Island::Point> points) {
    const IslandCache* last = island.last_cache(points[0]);
    const auto bears = [&](const Island::Point& point) {
      return point.touches() && island_cache.find(point.key)->contact.force != Vec2{};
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
