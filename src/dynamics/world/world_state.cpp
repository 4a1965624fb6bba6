#include "dynamics/world/world_state.hpp"

#include <charconv>

namespace osculate::world::detail {

void Handles::add() {
  if (vacant.empty()) return changes.push_back(1);
  ++changes[vacant.back()];
  vacant.pop_back();
}

void Handles::remove(std::uint32_t index) {
  // An index whose handles are used up is not used again.
  if (++changes[index] / 2 <= UINT32_MAX) vacant.push_back(index);
}

std::uint32_t Handles::index_of(std::size_t handle, std::string_view noun) const {
  const auto index = static_cast<std::uint32_t>(handle);
  if (contains(handle)) return index;
  const bool was_removed = index < changes.size() && handle < handle_of(index);
  throw Error("there is no " + std::string(noun) + " " + std::to_string(handle) +
              (was_removed ? "; it was removed" : ""));
}

void Tally::add(const Tally& part) {
  impacts += part.impacts;
  steps += part.steps;
  rejected_steps += part.rejected_steps;
  queries += part.queries;
  depenetrations += part.depenetrations;
  depenetration_distance += part.depenetration_distance;
  depenetration_energy += part.depenetration_energy;
  deepest = std::max(deepest, part.deepest);
  joint_error = std::max(joint_error, part.joint_error);
  work += part.work;
}

bool WorldState::meet(std::uint32_t a, std::uint32_t b) const {
  if (bodies[b].joints.size() < bodies[a].joints.size()) std::swap(a, b);
  const WorldBody& first = bodies[a];
  const WorldBody& second = bodies[b];
  return a != b && first.masks_admit(second) && !(first.sensor && second.sensor) &&
         std::ranges::none_of(first.joints,
                              [&](std::uint32_t i) { return joints[i].a == b || joints[i].b == b; });
}

bool WorldState::collide(std::uint32_t a, std::uint32_t b) const {
  return would_collide(a, b) && !overlap(a, b);
}

bool WorldState::would_collide(std::uint32_t a, std::uint32_t b) const {
  return bodies[a].may_collide(bodies[b]) && meet(a, b);
}

bool WorldState::overlap(std::uint32_t a, std::uint32_t b) const {
  return std::ranges::binary_search(bodies[a].overlaps, b);
}

void WorldState::set_overlap(std::uint32_t a, std::uint32_t b, bool overlaps) {
  if (overlap(a, b) == overlaps) return;
  for (const auto& [own, other] : {std::pair(a, b), std::pair(b, a)}) {
    std::vector<std::uint32_t>& list = bodies[own].overlaps;
    const auto place = std::ranges::lower_bound(list, other);
    overlaps ? list.insert(place, other) : list.erase(place);
  }
}

void WorldState::check_rounding(std::uint32_t id, double reach) const {
  const WorldBody& body = bodies[id];
  if (body.rounding(body.path.pose(now), reach) > body.max_depth / 64)
    throw Error(
        name(id) +
        " is so far from the origin, or has so large an angle, that rounding errors fill the bound of " +
        format_number(body.max_depth) + "; raise max_penetration");
}

std::string WorldState::name(std::uint32_t body) const {
  return "body " + std::to_string(body_handles.handle_of(body));
}

std::string WorldState::name(std::uint32_t a, std::uint32_t b) const {
  return "bodies " + std::to_string(body_handles.handle_of(a)) + " and " +
         std::to_string(body_handles.handle_of(b));
}

std::string format_number(double x) {
  std::array<char, 32> text{};
  return {text.data(),
          std::to_chars(text.data(), text.data() + text.size(), x, std::chars_format::general, 6).ptr};
}

}  // namespace osculate::world::detail
