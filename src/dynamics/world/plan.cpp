#include "dynamics/world/plan.hpp"

#include "dynamics/world/impact.hpp"

namespace osculate::world::detail {
namespace {

/// The numbers of events in a row at one instant after which a body takes a step, and after which the world
/// fails.
constexpr int stalls_to_step = 8;
constexpr int most_stalls = 10'000;

const Prediction* prediction_for(const Island& island, const Island::Pair& pair,
                                 std::span<const PredictedContact> predicted) {
  const auto bodies = [](const PredictedContact& contact) { return std::pair(contact.a, contact.b); };
  const std::pair wanted(island.ids[pair.a], island.ids[pair.b]);
  const auto found = std::ranges::lower_bound(predicted, wanted, {}, bodies);
  return found != predicted.end() && bodies(*found) == wanted ? &found->prediction : nullptr;
}

/// The event of a pair, at the first of its points that touches or is pressed. If the second is the other end
/// of the same edge contact, it is halfway between them.
std::optional<ContactEvent> event_of(const Island& island, const Island::Pair& pair,
                                     std::span<const Vec2> impulses) {
  const Handles& handles = island.state.body_handles;
  ContactEvent event{island.state.now, handles.handle_of(island.ids[pair.a]),
                     handles.handle_of(island.ids[pair.b])};
  const Island::Point* first = nullptr;
  for (std::uint32_t k = pair.first; k < pair.first + pair.count; ++k) {
    const Island::Point& point = island.points[k];
    if (!island.touches(point) && impulses[k] == Vec2{}) continue;
    event.impulse = event.impulse + impulses[k];
    if (first == nullptr) {
      first = &point;
      event.point = point.now.point;
      event.normal = point.now.normal;
      event.features = point.at_corner ? Features::vertex_vertex : Features::vertex_edge;
    } else if (&point == first + 1 && first->key.end == 0 && point.key.end == 1) {
      event.point = 0.5 * (event.point + point.now.point);
      event.features = Features::edge_edge;
    }
  }
  if (event.a > event.b) {
    std::swap(event.a, event.b);
    event.normal = -event.normal;
    event.impulse = -event.impulse;
  }
  return first == nullptr ? std::nullopt : std::optional(event);
}

/// Logs an impact for each pair that was closing or was predicted to. `resolve_impacts` gave the `impulses`.
/// An impact that it left alone has the impulse of the step.
void log_impacts(const Island& island, std::span<const PredictedContact> predicted,
                 std::span<const Vec2> impulses, Plan& plan) {
  for (const Island::Pair& pair : island.pairs) {
    bool is_resolved = false;
    bool is_stepped = false;
    for (std::uint32_t k = pair.first; k < pair.first + pair.count; ++k) {
      const Island::Point& point = island.points[k];
      if (point.closing <= 1e3 * pair.tolerances.creep_speed() + island.noise) continue;
      is_resolved = is_resolved || (island.touches(point) && (!island.is_large() || impulses[k] != Vec2{}));
      is_stepped = is_stepped || (plan.step && !pair.was_solved && plan.step->impulses[k] != Vec2{});
    }
    const Prediction* prediction = prediction_for(island, pair, predicted);
    const bool is_labelled = prediction != nullptr && prediction->classified;
    if (!is_resolved && !is_stepped && !is_labelled) continue;
    std::optional<ContactEvent> event =
        event_of(island, pair, plan.step && is_stepped && !is_resolved ? plan.step->impulses : impulses);
    if (!event) continue;
    if (is_labelled)
      std::tie(event->features, event->order) = std::pair(prediction->features, prediction->order);
    ++plan.tally.impacts;
    plan.events.push_back(*event);
  }
}

/// Logs the start of a resting contact for each pair that touches and carries a force, and did not touch in
/// its last step.
void log_rests(const Island& island, std::span<const Vec2> impulses, Plan& plan) {
  for (const Island::Pair& pair : island.pairs) {
    const auto bears = [&](const Island::Point& point) {
      return island.touches(point) && impulses[&point - island.points.data()] != Vec2{};
    };
    if (pair.touched || std::ranges::none_of(island.points_of(pair), bears)) continue;
    ContactEvent event = event_of(island, pair, impulses).value_or(ContactEvent());
    event.transition = Transition::resting;
    event.order = 0;
    event.impulse = {};
    plan.events.push_back(event);
  }
}

}  // namespace

Plan plan_island(Island& island, std::span<const PredictedContact> predicted, PlanarSolver& planar) {
  Plan plan;
  plan.tally.work = 10 * (island.free_count + island.pairs.size());
  int stalls = 0;
  for (std::size_t i = 0; i < island.free_count; ++i) stalls = std::max(stalls, island.body(i).stalls);
  if (stalls > most_stalls) island.fail();
  for (const Island::Point& point : island.points)
    plan.tally.deepest =
        std::max(plan.tally.deepest, -point.now.gap - island.pairs[point.pair].tolerances.skin);

  const IslandSolver solver{planar, plan.tally};
  std::vector<Vec2> impulses(island.points.size());
  if (!defers_impacts(island)) resolve_impacts(island, solver, impulses);
  const auto sinks = [&](const Island::Pair& pair) {
    const Prediction* prediction = prediction_for(island, pair, predicted);
    return prediction != nullptr && prediction->lasting;
  };
  if (stalls >= stalls_to_step || is_lasting(island) || std::ranges::any_of(island.pairs, sinks))
    plan.step = plan_step(island, solver);
  log_impacts(island, predicted, impulses, plan);
  if (plan.step) log_rests(island, plan.step->impulses, plan);
  return plan;
}

}  // namespace osculate::world::detail
