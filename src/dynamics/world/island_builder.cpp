#include "dynamics/world/island_builder.hpp"

#include "dynamics/solver/disjoint_sets.hpp"

#include <numeric>

namespace osculate::world::detail {

std::vector<Island> IslandBuilder::islands_around(std::span<const std::uint32_t> seeds) {
  for (const Node& node : nodes_) places_[node.posed.id] = absent;
  places_.resize(state_.bodies.size(), absent);
  nodes_.clear();
  included_.clear();
  pairs_.clear();
  points_.clear();
  jolt_ = 0;
  for (const std::uint32_t seed : seeds) include(seed);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows
  for (std::size_t i = 0; i < included_.size(); ++i) visit(included_[i]);
  return split();
}

IslandBuilder::Node& IslandBuilder::node_of(std::uint32_t id) {
  if (places_[id] != absent) return nodes_[places_[id]];
  places_[id] = static_cast<std::uint32_t>(nodes_.size());
  return nodes_.emplace_back(Node{PosedBody::of(state_, id)});
}

void IslandBuilder::include(std::uint32_t id) {
  const WorldBody& body = state_.bodies[id];
  if (body.fixed || node_of(id).is_included) return;
  const std::span members =
      body.island_cache ? std::span(body.island_cache->members) : std::span<const std::uint32_t>(&id, 1);
  for (const std::uint32_t member : members) {
    // A member may have been removed since.
    if (state_.bodies[member].island_cache != body.island_cache) continue;
    Node& node = node_of(member);
    node.is_included = true;
    node.is_in_a_crowd = members.size() > large_island_size;
    included_.push_back(member);
    if (node.is_in_a_crowd) jolt_ = std::max(jolt_, 0.3 * node.posed.body.speed(node.posed.twist));
  }
}

void IslandBuilder::visit(std::uint32_t id) {
  const WorldBody& body = state_.bodies[id];
  for (const std::uint32_t k : body.joints) include(state_.joints[k].other_than(id));
  Node& node = node_of(id);
  // Of two bodies that may meet within a step, the faster one finds the other.
  const double travel =
      body.step * (2 * body.speed(node.posed.twist) + body.step * length(state_.settings.gravity) +
                   (node.is_in_a_crowd ? jolt_ : 0));
  node.searched =
      body.box(node.posed.frame, 5 * body.max_depth + (body.island_cache || node.is_in_a_crowd ? travel : 0));
  node.is_visited = true;
  broad_.find(node.searched, neighbours_);
  for (const std::uint32_t other : neighbours_) {
    if (places_[other] != absent) {
      const Node& known = nodes_[places_[other]];
      if (known.is_visited && known.searched->meets(*broad_.box_of(id))) continue;
    }
    if (state_.collide(id, other)) add_pair(id, other, body.step);
  }
}

void IslandBuilder::add_pair(std::uint32_t id, std::uint32_t other, double step) {
  const bool in_a_crowd = node_of(other).is_in_a_crowd || node_of(id).is_in_a_crowd;
  const Node& a = node_of(std::min(id, other));
  const Node& b = node_of(std::max(id, other));
  // This margin is wider than a step can lift a contact. Otherwise two contacts of one body would take turns
  // at cutting its steps short.
  const double margin = 4 * PairTolerances(a.posed.body, b.posed.body).max_depth;
  const double fall = step * (step * length(state_.settings.gravity) + (in_a_crowd ? jolt_ : 0));
  const double speeds = a.posed.body.speed(a.posed.twist) + b.posed.body.speed(b.posed.twist);
  const auto first = static_cast<std::uint32_t>(points_.size());
  const auto axis = find_manifold_points(a.posed, b.posed, margin + fall + 2 * step * speeds, points_);
  const std::span points = std::span(points_).subspan(first);
  if (passes(a, b, points)) return points_.resize(first);

  const bool is_elastic = a.posed.body.restitution + b.posed.body.restitution > 0;
  const bool links = std::ranges::any_of(points, [&](const ManifoldPoint& point) {
    if (point.now.gap <= margin || !in_a_crowd || is_elastic) return point.now.gap <= margin;
    // Either body may be stopped within the step, and the other then runs into it.
    const double approach = std::max(dot(point.now.normal, a.posed.velocity(point.now.point)), 0.0) +
                            std::max(-dot(point.now.normal, b.posed.velocity(point.now.point)), 0.0);
    return point.now.gap <= margin + fall + 1.25 * step * approach;
  });
  pairs_.push_back({a.posed.id, b.posed.id, first, static_cast<std::uint32_t>(points.size()), axis, links});
  if (!links || state_.bodies[other].fixed) return;
  include(other);
  if (in_a_crowd) node_of(other).is_in_a_crowd = true;
}

bool IslandBuilder::passes(const Node& a, const Node& b, std::span<const ManifoldPoint> points) {
  if ((a.posed.body.one_way == Vec2{} && b.posed.body.one_way == Vec2{}) || points.empty()) return false;
  const auto is_stopped_by = [](const PosedBody& side, Vec2 outward) {
    return side.body.one_way == Vec2{} ||
           dot(outward, rotated(unit(side.body.one_way), side.frame.rotation)) > 1e-6;
  };
  const double margin = PairTolerances(a.posed.body, b.posed.body).margin();
  const double nearest =
      std::ranges::min(points, {}, [](const ManifoldPoint& p) { return p.now.gap; }).now.gap;
  if (std::ranges::any_of(points, [&](const ManifoldPoint& point) {
        return point.now.gap <= std::max(nearest, margin) && is_stopped_by(a.posed, point.now.normal) &&
               is_stopped_by(b.posed, -point.now.normal);
      }))
    return false;
  if (nearest <= margin) state_.set_overlap(a.posed.id, b.posed.id, true);
  return true;
}

std::vector<Island> IslandBuilder::split() {
  solver::detail::DisjointSets sets(nodes_.size());
  const auto join = [&](std::uint32_t a, std::uint32_t b) {
    if (!state_.bodies[a].fixed && !state_.bodies[b].fixed) sets.union_set(places_[a], places_[b]);
  };
  for (const Pair& pair : pairs_) {
    if (pair.links) join(pair.a, pair.b);
  }
  for (const std::uint32_t id : included_) {
    for (const std::uint32_t k : state_.bodies[id].joints) join(state_.joints[k].a, state_.joints[k].b);
  }

  std::ranges::sort(included_);
  std::vector<Island> islands;
  std::vector<std::uint32_t> sizes(nodes_.size());
  for (const std::uint32_t id : included_) ++sizes[sets.find_set(places_[id])];
  std::vector<std::uint32_t> numbers(nodes_.size(), absent);
  for (const std::uint32_t id : included_) {
    std::uint32_t& number = numbers[sets.find_set(places_[id])];
    if (number == absent) {
      number = static_cast<std::uint32_t>(islands.size());
      // A typical island has a few fixed bodies.
      islands.emplace_back(state_).reserve(sizes[sets.find_set(places_[id])] + 4);
    }
    Island& island = islands[number];
    island.free_count = enter(id, number, island) + 1;
    island.max_depth = std::min(island.max_depth, state_.bodies[id].max_depth);
  }

  // A pair that is still apart and spans two islands is left to the collision queries.
  const auto island_of = [&](const Pair& pair) {
    const std::uint32_t of_a = nodes_[places_[pair.a]].island;
    const std::uint32_t of_b = nodes_[places_[pair.b]].island;
    return of_a == of_b || state_.bodies[pair.b].fixed ? of_a : state_.bodies[pair.a].fixed ? of_b : absent;
  };
  for (Pair& pair : pairs_) pair.island = island_of(pair);
  std::ranges::sort(pairs_, {}, [](const Pair& pair) { return std::tuple(pair.island, pair.a, pair.b); });
  auto first = pairs_.begin();
  for (std::uint32_t number = 0; number < islands.size(); ++number) {
    const auto stop =
        std::find_if(first, pairs_.end(), [&](const Pair& pair) { return pair.island != number; });
    fill(number, {std::exchange(first, stop), stop}, islands[number]);
  }
  return islands;
}

std::uint32_t IslandBuilder::enter(std::uint32_t id, std::uint32_t number, Island& island) {
  Node& node = node_of(id);
  if (node.island == number) return node.local;
  node.island = number;
  node.local = static_cast<std::uint32_t>(island.ids.size());
  island.ids.push_back(id);
  island.frames.push_back(node.posed.frame);
  island.twists.push_back(node.posed.twist);
  island.masses.push_back(node.posed.body.inverse_mass);
  return node.local;
}

void IslandBuilder::fill(std::uint32_t number, std::span<const Pair> pairs, Island& island) {
  island.pairs.reserve(pairs.size());
  island.points.reserve(std::transform_reduce(pairs.begin(), pairs.end(), std::size_t{0}, std::plus<>(),
                                              std::mem_fn(&Pair::count)));
  for (const Pair& pair : pairs) {
    const WorldBody& a = state_.bodies[pair.a];
    const WorldBody& b = state_.bodies[pair.b];
    const auto index = static_cast<std::uint32_t>(island.pairs.size());
    island.pairs.push_back({enter(pair.a, number, island),
                            enter(pair.b, number, island),
                            static_cast<std::uint32_t>(island.points.size()),
                            pair.count,
                            pair.axis,
                            {a, b},
                            std::max(a.restitution, b.restitution),
                            std::sqrt(a.friction * b.friction)});
    for (const ManifoldPoint& point : std::span(points_).subspan(pair.first, pair.count))
      island.points.push_back({point, index});
  }
  for (std::size_t i = 0; i < island.free_count; ++i) {
    for (const std::uint32_t k : island.body(i).joints) {
      const WorldJoint& joint = state_.joints[k];
      if (island.ids[i] == (state_.bodies[joint.b].fixed ? joint.a : joint.b))
        island.joints.push_back({k, enter(joint.a, number, island), enter(joint.b, number, island)});
    }
  }
  island.recall_last_step();
}

}  // namespace osculate::world::detail
