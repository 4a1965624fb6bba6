#include "dynamics/world/group.hpp"

#include "dynamics/world/prediction.hpp"

namespace osculate::world::detail {
namespace {

void sort_and_thin(std::vector<std::uint32_t>& numbers, std::size_t first) {
  const auto begin = numbers.begin() + static_cast<std::ptrdiff_t>(first);
  std::sort(begin, numbers.end());
  numbers.erase(std::unique(begin, numbers.end()), numbers.end());
}

}  // namespace

const Island::Load* Island::find(const PointKey& key) const {
  const auto found = std::ranges::lower_bound(loads, key, std::less<>(), &Load::key);
  return found != loads.end() && found->key == key ? &*found : nullptr;
}

bool Island::has_pair(std::uint32_t a, std::uint32_t b) const {
  const auto found = std::ranges::lower_bound(loads, PointKey{a, b, 0, 0, 0}, std::less<>(), &Load::key);
  return found != loads.end() && found->key.a == a && found->key.b == b;
}

Group::Group(Cast& all, std::vector<std::uint32_t> free, std::span<const TouchPoint> found)
    : cast(all), bodies(std::move(free)), members(bodies.size()) {
  for (std::size_t i = 0; i < members; ++i) {
    links.insert(links.end(), actor(i).joints.begin(), actor(i).joints.end());
    unit_mass = std::min(unit_mass, actor(i).mass.mass);
    bound = std::min(bound, actor(i).bound);
  }
  sort_and_thin(links, 0);
  const auto add_fixed = [&](std::uint32_t a, std::uint32_t b) {
    if (cast.actors[a].fixed || cast.actors[b].fixed) bodies.push_back(cast.actors[a].fixed ? a : b);
  };
  for (const TouchPoint& point : found) add_fixed(point.key.a, point.key.b);
  for (const std::uint32_t i : links) add_fixed(cast.links[i].a, cast.links[i].b);
  sort_and_thin(bodies, members);

  for (const std::uint32_t body : bodies) {
    frames.emplace_back(cast.actors[body].path.pose(cast.now));
    twists.push_back(cast.actors[body].path.twist(cast.now));
  }
  points.reserve(found.size());
  for (const TouchPoint& point : found) {
    const Actor& a = cast.actors[point.key.a];
    const Actor& b = cast.actors[point.key.b];
    points.push_back({point,
                      place_of(point.key.a),
                      place_of(point.key.b),
                      {a, b},
                      std::max(a.restitution, b.restitution),
                      std::sqrt(a.friction * b.friction)});
    cast.statistics.deepest = std::max(cast.statistics.deepest, -point.now.gap - points.back().depths.skin);
  }
}

std::uint32_t Group::place_of(std::uint32_t body) const {
  const auto middle = bodies.begin() + static_cast<std::ptrdiff_t>(members);
  const auto found = cast.actors[body].fixed ? std::lower_bound(middle, bodies.end(), body)
                                             : std::lower_bound(bodies.begin(), middle, body);
  return static_cast<std::uint32_t>(found - bodies.begin());
}

Vec2 Group::velocity(const Point& point, const Twists& of_bodies) const {
  return of_bodies[point.b].at(point.now.point - frames[point.b].position) -
         of_bodies[point.a].at(point.now.point - frames[point.a].position);
}

const Island* Group::last_island(const Point& point) const {
  return actor(std::min(point.a, point.b)).island.get();
}

const Island::Load* Group::last_load(const Point& point) const {
  const Island* island = last_island(point);
  return island == nullptr ? nullptr : island->find(point.key);
}

solver::Joint Group::joint_of(const Link& link, const Frames& poses, bool closed) const {
  using Kind = solver::Joint::Kind;
  constexpr std::array kinds{Kind::revolute, Kind::weld, Kind::prismatic};
  solver::Joint joint{kinds[static_cast<std::size_t>(link.kind)], place_of(link.a), place_of(link.b)};
  const Frame& a = poses[joint.a];
  const Frame& b = poses[joint.b];
  joint.anchor_a = lifted(a.position + rotated(link.arm_a, a.turn));
  joint.anchor_b = lifted(b.position + rotated(link.arm_b, b.turn));
  joint.misalignment.z = joint.coordinate = b.angle - a.angle - link.angle;
  if (joint.kind == Kind::prismatic) {
    joint.axis = lifted(rotated(link.axis, a.turn));
    joint.coordinate = dot(joint.axis, joint.anchor_b - joint.anchor_a);
  }
  if (!closed || joint.coordinate - link.lower <= margin_for(bound))
    joint.lower = closed ? joint.coordinate : link.lower;
  if (!closed || link.upper - joint.coordinate <= margin_for(bound))
    joint.upper = closed ? joint.coordinate : link.upper;
  return joint;
}

solver::System Group::system(const Frames& poses, const Twists& velocities,
                             std::span<const std::uint32_t> chosen, bool closed) const {
  solver::System built{2, std::vector<solver::RigidBody>(bodies.size())};
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    solver::RigidBody& body = built.bodies[i];
    body.position = lifted(poses[i].position);
    body.velocity = lifted(velocities[i].velocity);
    body.angular_velocity.z = velocities[i].spin;
    if (i >= members) continue;
    body.inverse_mass = unit_mass / actor(i).mass.mass;
    body.inverse_inertia[2].z = unit_mass / actor(i).mass.inertia;
    body.force = lifted(cast.gravity * (1 / body.inverse_mass));
  }
  built.contacts.reserve(chosen.size());
  for (const std::uint32_t k : chosen) {
    const Point& point = points[k];
    const Placed placed = point.at(poses);
    built.contacts.push_back({point.a, point.b, lifted(placed.point), lifted(placed.normal), point.friction,
                              0, closed ? 0 : placed.gap});
  }
  for (const std::uint32_t i : links) built.joints.push_back(joint_of(cast.links[i], poses, closed));
  return built;
}

solver::Options Group::solver_options() const { return {.tolerance = 1e-4 * bound, .max_iterations = 600}; }

Twists Group::twists_of(const solver::System& system) {
  Twists all(system.bodies.size());
  std::ranges::transform(system.bodies, all.begin(), [](const solver::RigidBody& body) {
    return Twist{flat(body.velocity), body.angular_velocity.z};
  });
  return all;
}

bool Group::is_driven() const {
  return std::any_of(twists.begin() + static_cast<std::ptrdiff_t>(members), twists.end(),
                     [](Twist twist) { return twist != Twist{}; });
}

void Group::fail() const {
  std::string message =
      "body " + std::to_string(bodies[0]) +
      (members > 1 ? ", with " + std::to_string(members - 1) + " more that it bears on," : "");
  if (!is_driven())
    throw Error(message + " is jammed: no step keeps it within " + rounded(bound) +
                " of its contacts and joints" +
                (links.empty() ? "" : ". A chain that is drawn straight needs slack"));
  message += " is crushed or torn between fixed bodies:";
  for (std::size_t i = members; i < std::min(bodies.size(), members + 8); ++i)
    message.append(i == members ? " " : ", ").append(std::to_string(bodies[i]));
  throw Error(message);
}

}  // namespace osculate::world::detail
