#include "dynamics/world/island.hpp"

#include "dynamics/world/prediction.hpp"

namespace osculate::world::detail {
namespace {

void sort_unique(std::vector<std::uint32_t>& numbers, std::size_t first) {
  const auto begin = numbers.begin() + static_cast<std::ptrdiff_t>(first);
  std::sort(begin, numbers.end());
  numbers.erase(std::unique(begin, numbers.end()), numbers.end());
}

}  // namespace

const IslandCache::CachedContact* IslandCache::find(const ContactKey& key) const {
  const auto found = std::ranges::lower_bound(contacts, key, std::less<>(), &CachedContact::key);
  return found != contacts.end() && found->key == key ? &*found : nullptr;
}

bool IslandCache::has_pair(std::uint32_t a, std::uint32_t b) const {
  const auto found =
      std::ranges::lower_bound(contacts, ContactKey{a, b, 0, 0, 0}, std::less<>(), &CachedContact::key);
  return found != contacts.end() && found->key.a == a && found->key.b == b;
}

Island::Island(WorldState& all, std::vector<std::uint32_t> free, std::span<const ManifoldPoint> found)
    : state(all), ids(std::move(free)), free_count(ids.size()) {
  for (std::size_t i = 0; i < free_count; ++i) {
    joints.insert(joints.end(), body(i).joints.begin(), body(i).joints.end());
    unit_mass = std::min(unit_mass, body(i).mass.mass);
    max_depth = std::min(max_depth, body(i).max_depth);
  }
  sort_unique(joints, 0);
  const auto add_fixed = [&](std::uint32_t a, std::uint32_t b) {
    if (state.bodies[a].fixed || state.bodies[b].fixed) ids.push_back(state.bodies[a].fixed ? a : b);
  };
  for (const ManifoldPoint& point : found) add_fixed(point.key.a, point.key.b);
  for (const std::uint32_t i : joints) add_fixed(state.joints[i].a, state.joints[i].b);
  sort_unique(ids, free_count);

  for (const std::uint32_t id : ids) {
    frames.emplace_back(state.bodies[id].path.pose(state.now));
    twists.push_back(state.bodies[id].path.twist(state.now));
  }
  points.reserve(found.size());
  for (const ManifoldPoint& point : found) {
    const WorldBody& a = state.bodies[point.key.a];
    const WorldBody& b = state.bodies[point.key.b];
    points.push_back({point,
                      local_index(point.key.a),
                      local_index(point.key.b),
                      {a, b},
                      std::max(a.restitution, b.restitution),
                      std::sqrt(a.friction * b.friction)});
    state.statistics.deepest =
        std::max(state.statistics.deepest, -point.now.gap - points.back().tolerances.skin);
  }
}

std::uint32_t Island::local_index(std::uint32_t id) const {
  const auto middle = ids.begin() + static_cast<std::ptrdiff_t>(free_count);
  const auto found = state.bodies[id].fixed ? std::lower_bound(middle, ids.end(), id)
                                            : std::lower_bound(ids.begin(), middle, id);
  return static_cast<std::uint32_t>(found - ids.begin());
}

Vec2 Island::velocity(const Point& point, const Twists& of_bodies) const {
  return of_bodies[point.b].at(point.now.point - frames[point.b].position) -
         of_bodies[point.a].at(point.now.point - frames[point.a].position);
}

const IslandCache* Island::last_cache(const Point& point) const {
  return body(std::min(point.a, point.b)).island_cache.get();
}

const IslandCache::CachedContact* Island::cached_contact(const Point& point) const {
  const IslandCache* island_cache = last_cache(point);
  return island_cache == nullptr ? nullptr : island_cache->find(point.key);
}

solver::Joint Island::joint_of(const WorldJoint& given, const Frames& poses, bool closed) const {
  using Kind = solver::Joint::Kind;
  constexpr std::array kinds{Kind::revolute, Kind::weld, Kind::prismatic};
  solver::Joint joint{kinds[static_cast<std::size_t>(given.kind)], local_index(given.a),
                      local_index(given.b)};
  const Frame& a = poses[joint.a];
  const Frame& b = poses[joint.b];
  joint.anchor_a = to_3d(a.position + rotated(given.arm_a, a.rotation));
  joint.anchor_b = to_3d(b.position + rotated(given.arm_b, b.rotation));
  joint.misalignment.z = joint.coordinate = b.angle - a.angle - given.angle;
  if (joint.kind == Kind::prismatic) {
    joint.axis = to_3d(rotated(given.axis, a.rotation));
    joint.coordinate = dot(joint.axis, joint.anchor_b - joint.anchor_a);
  }
  if (!closed || joint.coordinate - given.lower <= margin_for(max_depth))
    joint.lower = closed ? joint.coordinate : given.lower;
  if (!closed || given.upper - joint.coordinate <= margin_for(max_depth))
    joint.upper = closed ? joint.coordinate : given.upper;
  return joint;
}

solver::System Island::system(const Frames& poses, const Twists& velocities,
                              std::span<const std::uint32_t> chosen, bool closed) const {
  solver::System built{2, std::vector<solver::RigidBody>(ids.size())};
  for (std::size_t i = 0; i < ids.size(); ++i) {
    solver::RigidBody& rigid = built.bodies[i];
    rigid.position = to_3d(poses[i].position);
    rigid.velocity = to_3d(velocities[i].velocity);
    rigid.angular_velocity.z = velocities[i].spin;
    if (i >= free_count) continue;
    rigid.inverse_mass = unit_mass / body(i).mass.mass;
    rigid.inverse_inertia[2].z = unit_mass / body(i).mass.inertia;
    rigid.force = to_3d(state.gravity * (1 / rigid.inverse_mass));
  }
  built.contacts.reserve(chosen.size());
  for (const std::uint32_t k : chosen) {
    const Point& point = points[k];
    const ContactGeometry geometry = point.at(poses);
    built.contacts.push_back({point.a, point.b, to_3d(geometry.point), to_3d(geometry.normal), point.friction,
                              0, closed ? 0 : geometry.gap});
  }
  for (const std::uint32_t i : joints) built.joints.push_back(joint_of(state.joints[i], poses, closed));
  return built;
}

solver::Options Island::solver_options() const {
  return {.tolerance = 1e-4 * max_depth, .max_iterations = 600};
}

Twists Island::twists_of(const solver::System& system) {
  Twists all(system.bodies.size());
  std::ranges::transform(system.bodies, all.begin(), [](const solver::RigidBody& rigid) {
    return Twist{to_2d(rigid.velocity), rigid.angular_velocity.z};
  });
  return all;
}

bool Island::is_driven() const {
  return std::any_of(twists.begin() + static_cast<std::ptrdiff_t>(free_count), twists.end(),
                     [](Twist twist) { return twist != Twist{}; });
}

void Island::fail() const {
  std::string message =
      "body " + std::to_string(ids[0]) +
      (free_count > 1 ? ", with " + std::to_string(free_count - 1) + " more that it bears on," : "");
  if (!is_driven())
    throw Error(message + " is jammed: no step keeps it within " + format_number(max_depth) +
                " of its contacts and joints" +
                (joints.empty() ? "" : ". A chain that is drawn straight needs slack"));
  message += " is crushed or torn between fixed bodies:";
  for (std::size_t i = free_count; i < std::min(ids.size(), free_count + 8); ++i)
    message.append(i == free_count ? " " : ", ").append(std::to_string(ids[i]));
  throw Error(message);
}

}  // namespace osculate::world::detail
