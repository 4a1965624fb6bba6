#include "dynamics/world/island_builder.hpp"

#include "dynamics/solver/disjoint_sets.hpp"
#include "dynamics/world/step.hpp"

namespace osculate::world::detail {

std::vector<Island> IslandBuilder::islands_around(std::span<const std::uint32_t> seeds) {
  for (const std::uint32_t id : found_) places_[id] = absent;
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

void IslandBuilder::include(std::uint32_t id) {
  const WorldBody& body = state_.bodies[id];
  if (body.fixed || places_[id] != absent) return;
  for (const std::uint32_t member :
       body.island_cache ? std::span(body.island_cache->members) : std::span<const std::uint32_t>(&id, 1)) {
    places_[member] = static_cast<std::uint32_t>(found_.size());
    found_.push_back(member);
  }
}

void IslandBuilder::visit(std::uint32_t id) {
  const WorldBody& body = state_.bodies[id];
  for (const std::uint32_t k : body.joints)
    include(state_.joints[k].a == id ? state_.joints[k].b : state_.joints[k].a);
  const auto travel_of = [&](const WorldBody& mover) {
    return body.step *
           (2 * mover.speed(mover.path.twist(state_.now)) + body.step * length(state_.gravity) / 2);
  };
  const double travel = travel_of(body);
  // A large island also keeps the pairs that may close within a step, since it solves their impacts in the
  // step.
  const bool is_large = body.island_cache && body.island_cache->members.size() > large_island_size;
  for (const std::uint32_t other :
       broad_.overlapping(body.box(state_.now, state_.now, 5 * body.max_depth + (is_large ? travel : 0)))) {
    if (places_[other] < places_[id] || !state_.collide(id, other)) continue;
    // This margin is wider than a step can lift a contact. Otherwise two contacts of one body would take
    // turns at cutting its steps short.
    const double margin = 4 * PairTolerances(body, state_.bodies[other]).max_depth;
    Pair pair{std::min(id, other), std::max(id, other), points_.size(), 0, false};
    find_manifold_points(state_, pair.a, pair.b, margin + travel + travel_of(state_.bodies[other]), points_);
    pair.count = points_.size() - pair.first;
    pair.touches = std::ranges::any_of(std::span(points_).subspan(pair.first),
                                       [&](const ManifoldPoint& point) { return point.now.gap <= margin; });
    if (pair.touches) include(other);
    if (pair.touches || (is_large && pair.count > 0)) pairs_.push_back(pair);
  }
}

std::vector<Island> IslandBuilder::split() const {
  solver::detail::DisjointSets sets(found_.size());
  const auto join = [&](std::uint32_t a, std::uint32_t b) {
    if (places_[a] != absent && places_[b] != absent) sets.union_set(places_[a], places_[b]);
  };
  for (const Pair& pair : pairs_) {
    if (pair.touches) join(pair.a, pair.b);
  }
  for (const std::uint32_t id : found_) {
    for (const std::uint32_t k : state_.bodies[id].joints) join(state_.joints[k].a, state_.joints[k].b);
  }
  solver::detail::normalise(sets);

  std::vector<std::vector<std::uint32_t>> members(found_.size());
  std::vector<std::vector<ManifoldPoint>> points(found_.size());
  for (std::uint32_t i = 0; i < found_.size(); ++i) members[sets.find_set(i)].push_back(found_[i]);
  // A pair that is still apart and spans two islands is left to the collision queries.
  for (const Pair& pair : pairs_) {
    const std::uint32_t set = sets.find_set(std::min(places_[pair.a], places_[pair.b]));
    const auto belongs = [&](std::uint32_t id) {
      return state_.bodies[id].fixed || (places_[id] != absent && sets.find_set(places_[id]) == set);
    };
    const std::span own = std::span(points_).subspan(pair.first, pair.count);
    if (belongs(pair.a) && belongs(pair.b)) points[set].insert(points[set].end(), own.begin(), own.end());
  }
  std::vector<Island> islands;
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (!members[i].empty()) islands.emplace_back(state_, std::move(members[i]), points[i]);
  }
  return islands;
}

}  // namespace osculate::world::detail
