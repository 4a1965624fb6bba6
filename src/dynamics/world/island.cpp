#include "dynamics/world/island.hpp"

#include <set>

namespace osculate::world::detail {

Vec2 Island::velocity(const Point& point) const {
  const Pair& pair = pairs[point.pair];
  return twists[pair.b].at(point.now.point - frames[pair.b].position) -
         twists[pair.a].at(point.now.point - frames[pair.a].position);
}

double Island::fastest(const Twists& of_bodies) const {
  double speed = 0;
  for (std::size_t i = 0; i < free_count; ++i) speed = std::max(speed, body(i).speed(of_bodies[i]));
  return speed;
}

bool Island::is_driven() const {
  return std::ranges::any_of(joints, [&](const Joint& joint) { return has_driver(joint.a, joint.b); }) ||
         std::ranges::any_of(points, [&](const Point& point) {
           const Pair& pair = pairs[point.pair];
           return has_driver(pair.a, pair.b) && point.now.gap <= 4 * pair.tolerances.max_depth;
         });
}

double Island::turning_reach(std::size_t i) const {
  double reach = 0;
  if (!body(i).unbounded || twists[i].spin == 0) return reach;
  for (std::size_t k = 0; k < free_count; ++k)
    reach = std::max(reach, length(frames[k].position - frames[i].position) + body(k).bounding_radius);
  return reach;
}

double Island::rounding() const {
  double worst = 0;
  for (std::size_t i = 0; i < ids.size(); ++i)
    worst = std::max(worst, body(i).rounding({frames[i].position, frames[i].angle}, turning_reach(i)));
  return worst;
}

void Island::recall_last_step() {
  std::size_t sleepers = 0;
  for (std::size_t i = 0; i < free_count; ++i) {
    if (!body(i).island_cache) continue;
    noise = std::max(noise, 4 * body(i).island_cache->accuracy);
    sleepers += body(i).island_cache->asleep ? 1 : 0;
  }
  is_waking = 2 * sleepers > free_count;
  const IslandCache* cache = nullptr;
  std::vector<IslandCache::Contact>::const_iterator next;
  for (Pair& pair : pairs) {
    const IslandCache* own = body(std::min(pair.a, pair.b)).island_cache.get();
    if (own == nullptr) continue;
    const ContactKey first{ids[pair.a], ids[pair.b], 0, 0, 0};
    // The pairs and the cache are in the same order, so a search is needed only when the cache changes.
    if (std::exchange(cache, own) != own)
      next = std::ranges::lower_bound(cache->contacts, first, std::less<>(), &IslandCache::Contact::key);
    while (next != cache->contacts.end() && next->key < first) ++next;
    for (std::uint32_t k = pair.first;
         next != cache->contacts.end() && next->key.a == first.a && next->key.b == first.b; ++next) {
      pair.was_solved = true;
      pair.touched = pair.touched || next->touched;
      while (k + 1 < pair.first + pair.count && points[k].key < next->key) ++k;
      if (pair.count > 0 && points[k].key == next->key && !cache->is_stressed)
        points[k].last_force = next->force;
    }
  }
}

void Island::fail() const {
  for (std::size_t i = 0; i < ids.size(); ++i) state.check_rounding(ids[i], turning_reach(i));
  std::string message =
      state.name(ids[0]) +
      (free_count > 1 ? ", with " + std::to_string(free_count - 1) + " more that it bears on," : "");
  if (!is_driven())
    throw Error(message + " is jammed: no step keeps it within " + format_number(max_depth) +
                " of its contacts and joints");
  message += " is crushed or torn between fixed bodies:";
  std::set<std::size_t> fixed;
  const auto add_fixed = [&](std::uint32_t a, std::uint32_t b) {
    if (std::max(a, b) >= free_count && fixed.size() < 8)
      fixed.insert(state.body_handles.handle_of(ids[std::max(a, b)]));
  };
  for (const Joint& joint : joints) add_fixed(joint.a, joint.b);
  for (const Point& point : points) {
    if (point.now.gap <= 4 * max_depth) add_fixed(pairs[point.pair].a, pairs[point.pair].b);
  }
  for (const std::size_t handle : fixed)
    message.append(handle == *fixed.begin() ? " " : ", ").append(std::to_string(handle));
  throw Error(message);
}

}  // namespace osculate::world::detail
