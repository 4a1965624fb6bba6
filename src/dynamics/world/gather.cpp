#include "dynamics/world/gather.hpp"

#include "dynamics/solver/disjoint_sets.hpp"
#include "dynamics/world/step.hpp"

namespace osculate::world::detail {

std::vector<Group> Gatherer::groups_around(std::span<const std::uint32_t> seeds) {
  for (const std::uint32_t body : found_) places_[body] = absent;
  found_.clear();
  pairs_.clear();
  points_.clear();
  for (const std::uint32_t seed : seeds) include(seed);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows
  for (std::size_t i = 0; i < found_.size(); ++i) visit(found_[i]);
  std::ranges::sort(found_);
  for (std::uint32_t i = 0; i < found_.size(); ++i) places_[found_[i]] = i;
  std::ranges::sort(pairs_, {}, [](const Pair& pair) { return std::pair(pair.a, pair.b); });
  return split();
}

void Gatherer::include(std::uint32_t body) {
  const Actor& actor = cast_.actors[body];
  if (actor.fixed || places_[body] != absent) return;
  for (const std::uint32_t member :
       actor.island ? std::span(actor.island->members) : std::span<const std::uint32_t>(&body, 1)) {
    places_[member] = static_cast<std::uint32_t>(found_.size());
    found_.push_back(member);
  }
}

void Gatherer::visit(std::uint32_t body) {
  const Actor& actor = cast_.actors[body];
  for (const std::uint32_t link : actor.joints)
    include(cast_.links[link].a == body ? cast_.links[link].b : cast_.links[link].a);
  const auto travel_of = [&](const Actor& mover) {
    return actor.step *
           (2 * mover.speed(mover.path.twist(cast_.now)) + actor.step * length(cast_.gravity) / 2);
  };
  const double travel = travel_of(actor);
  const bool crowded = actor.island && actor.island->members.size() > crowd;
  for (const std::uint32_t other :
       broad_.meeting(actor.box(cast_.now, cast_.now, 5 * actor.bound + (crowded ? travel : 0)))) {
    if (places_[other] < places_[body] || !cast_.collide(body, other)) continue;
    // Wider than a step can lift a contact. Two contacts of a body would otherwise take turns at cutting its
    // steps short.
    const double margin = 4 * Depths(actor, cast_.actors[other]).bound;
    Pair pair{std::min(body, other), std::max(body, other), points_.size(), 0, false};
    find_points(cast_, pair.a, pair.b, margin + travel + travel_of(cast_.actors[other]), points_);
    pair.count = points_.size() - pair.first;
    pair.touches = std::ranges::any_of(std::span(points_).subspan(pair.first),
                                       [&](const TouchPoint& point) { return point.now.gap <= margin; });
    if (pair.touches) include(other);
    if (pair.touches || (crowded && pair.count > 0)) pairs_.push_back(pair);
  }
}

std::vector<Group> Gatherer::split() const {
  solver::detail::DisjointSets sets(found_.size());
  const auto join = [&](std::uint32_t a, std::uint32_t b) {
    if (places_[a] != absent && places_[b] != absent) sets.union_set(places_[a], places_[b]);
  };
  for (const Pair& pair : pairs_) {
    if (pair.touches) join(pair.a, pair.b);
  }
  for (const std::uint32_t body : found_) {
    for (const std::uint32_t link : cast_.actors[body].joints) join(cast_.links[link].a, cast_.links[link].b);
  }
  solver::detail::normalise(sets);

  std::vector<std::vector<std::uint32_t>> members(found_.size());
  std::vector<std::vector<TouchPoint>> points(found_.size());
  for (std::uint32_t i = 0; i < found_.size(); ++i) members[sets.find_set(i)].push_back(found_[i]);
  // A pair that is still apart, and not within one group, is left to the queries.
  for (const Pair& pair : pairs_) {
    const std::uint32_t set = sets.find_set(std::min(places_[pair.a], places_[pair.b]));
    const auto belongs = [&](std::uint32_t body) {
      return cast_.actors[body].fixed || (places_[body] != absent && sets.find_set(places_[body]) == set);
    };
    const std::span own = std::span(points_).subspan(pair.first, pair.count);
    if (belongs(pair.a) && belongs(pair.b)) points[set].insert(points[set].end(), own.begin(), own.end());
  }
  std::vector<Group> groups;
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (!members[i].empty()) groups.emplace_back(cast_, std::move(members[i]), points[i]);
  }
  return groups;
}

}  // namespace osculate::world::detail
