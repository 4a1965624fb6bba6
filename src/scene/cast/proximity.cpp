#include "scene/cast/proximity.hpp"

#include "ccd/search/input_checks.hpp"
#include "core/budget.hpp"

#include <osculate/clearance.hpp>

namespace osculate::detail::scene {
namespace {

using IndexPair = std::array<std::uint32_t, 2>;

/// The pairs whose boxes meet, in order. @pre The window is within the scene's step.
std::vector<IndexPair> near_pairs(const SceneIndex& scene, const Settings& settings) {
  std::vector<IndexPair> pairs;
  const double limit = 1;
  for (const std::uint32_t mover : scene.moving_bodies()) {
    stop_if_asked();
    const SweptBox path =
        path_of(*scene[mover].shape, scene[mover].path, settings.window, settings.separation);
    scene.sweep(path, settings.window, Among::all, {}, limit, [&](std::uint32_t other, double /*fraction*/) {
      if (scene[other].stands_still || mover < other)
        pairs.push_back({std::min(mover, other), std::max(mover, other)});
    });
  }
  std::ranges::sort(pairs);
  return pairs;
}

/// The filter is quickest for convex bodies. For others, the depth that a time of impact comes with can cost
/// far more than the state, which is all that the events of one instant have.
template <class In>
bool are_in_contact(const typename In::Query& query) {
  if (PieceSet::of(query.a.shape).pieces.size() == 1 && PieceSet::of(query.b.shape).pieces.size() == 1) {
    const typename In::Impact impact = time_of_impact(query);
    if (impact.status == Status::error) throw Error(impact.message);
    return impact.status != Status::miss;
  }
  const typename In::Timeline timeline = find_events(query);
  if (timeline.error) throw Error(*timeline.error);
  return timeline.initial != State::apart;
}

}  // namespace

template <class In>
std::vector<BodyId> Proximity<In>::overlapping(const Body& body, const BodyFilter& filter,
                                               double time) const {
  const Settings now{.window = {time, time}};
  BodyStore<In>::Geometry::check_query(body, {}, now);
  std::vector<BodyId> found;
  const double limit = 1;
  store.index.sweep(path_of(PieceSet::of(body.shape), Path(body.motion), now.window, 0), now.window,
                    Among::all, filter, limit, [&](std::uint32_t index, double /*fraction*/) {
                      stop_if_asked();
                      if (are_in_contact<In>({body, store.bodies[index], now}))
                        found.push_back(store.index.id_of(index));
                    });
  std::ranges::sort(found);
  return found;
}

template <class In>
std::optional<BasicNearestBody<In>> Proximity<In>::nearest(const Body& body, double max_distance,
                                                           const BodyFilter& filter, double time) const {
  const Settings now{.window = {time, time}};
  BodyStore<In>::Geometry::check_query(body, {}, now);
  if (!(max_distance >= 0)) throw Error("the greatest distance is negative or not a number");
  std::optional<BasicNearestBody<In>> best;
  double limit = std::min(max_distance, 0x1p400);
  const Box box = path_of(PieceSet::of(body.shape), Path(body.motion), now.window, 0).bounds();
  store.index.near(box, time, filter, limit, [&](std::uint32_t index, double /*distance*/) {
    const auto closest = clearance(typename In::Query{body, store.bodies[index], now});
    if (closest.status == Status::error) throw Error(closest.message);
    if (closest.gap.lo > limit) return;
    const double least = best ? std::min(best->distance.lo, closest.gap.lo) : closest.gap.lo;
    if (!best || closest.gap.hi < best->distance.hi)
      best = {store.index.id_of(index), closest.gap, closest.points[0], closest.points[1]};
    best->distance.lo = least;
    // Nothing is nearer than a body that touches.
    limit = closest.status == Status::miss ? std::min(limit, closest.gap.hi) : -1;
  });
  return best;
}

template <class In>
std::vector<BasicPairImpact<In>> Proximity<In>::touching_pairs(
    const Settings& settings, const std::function<bool(BodyId, BodyId)>& accepts, unsigned threads) const {
  check_window(settings.window);
  check_settings(settings);
  // Without an index for the window, every moving body would be paired with every other.
  std::optional<SceneIndex> for_window;
  if (!store.index.covers(settings.window)) {
    for (const std::uint32_t index : store.index.moving_bodies())
      BodyStore<In>::Geometry::check_query(store.bodies[index], {}, settings);
    for_window.emplace(store.index).set_step(settings.window);
  }
  const SceneIndex& scene = for_window ? *for_window : store.index;
  std::vector<IndexPair> pairs = near_pairs(scene, settings);
  if (accepts)
    std::erase_if(pairs,
                  [&](IndexPair pair) { return !accepts(scene.id_of(pair[0]), scene.id_of(pair[1])); });

  constexpr std::size_t batch_size = 4096;
  std::vector<typename In::Query> queries;
  std::vector<typename In::Impact> impacts(std::min(batch_size, pairs.size()));
  std::vector<BasicPairImpact<In>> found;
  for (std::size_t first = 0; first < pairs.size(); first += batch_size) {
    const auto batch = std::span(pairs).subspan(first, std::min(batch_size, pairs.size() - first));
    queries.clear();
    for (const auto [a, b] : batch) queries.push_back({store.bodies[a], store.bodies[b], settings});
    time_of_impact(std::span(std::as_const(queries)), std::span(impacts).first(batch.size()),
                   {.threads = threads});
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (impacts[i].status != Status::miss)
        found.push_back({std::move(impacts[i]), scene.id_of(batch[i][0]), scene.id_of(batch[i][1])});
    }
  }
  return found;
}

template struct Proximity<Plane>;
template struct Proximity<Space>;

}  // namespace osculate::detail::scene
