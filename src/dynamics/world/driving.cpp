#include "dynamics/world/driving.hpp"

#include "ccd/search/input_checks.hpp"
#include "dynamics/world/placement.hpp"

namespace osculate::world::detail {
namespace {

using osculate::detail::check_number;

void check_count(std::size_t count) {
  if (count > limits::bodies)
    throw Error("the scene is beyond the limit of " + std::to_string(limits::bodies) + " bodies or joints");
}

/// Calls `add` with each body or joint. An error gets the `name` and the index in front.
template <class Description, class Add>
void add_all(const std::vector<Description>& all, std::string_view name, Add add) {
  check_count(all.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    try {
      add(all[i]);
    } catch (const Error& error) {
      throw Error(std::string(name).append(std::to_string(i)).append(": ").append(error.what()));
    }
  }
}

std::uint32_t insert_body(EventLoop& world, WorldBody body) {
  WorldState& state = world.state;
  const std::uint32_t id = state.body_handles.next_index();
  check_count(id + 1);
  if (id == state.bodies.size()) {
    state.bodies.push_back(std::move(body));
  } else {
    body.version = state.bodies[id].version;
    state.bodies[id] = std::move(body);
  }
  state.body_handles.add();
  world.replan(id);
  return id;
}

void settle_body(EventLoop& world, std::uint32_t id) {
  for (const std::uint32_t other : bodies_near(world, world.state.bodies[id]))
    pass_if_deep(world.state, id, other);
  lift_off_thin_pieces(world, {id});
}

/// Checks a free body of a new world against the fixed bodies and the later free ones.
void check_start(EventLoop& world, std::uint32_t id) {
  WorldState& state = world.state;
  for (const std::uint32_t other : bodies_near(world, state.bodies[id])) {
    if ((other < id && !state.bodies[other].fixed) || !state.collide(id, other)) continue;
    const std::uint32_t a = std::min(id, other);
    const std::uint32_t b = std::max(id, other);
    check_depth(state.bodies[a], state.bodies[b], 0, [&] { return state.name(a, b) + " start "; });
    if (state.bodies[a].one_way != Vec2{} || state.bodies[b].one_way != Vec2{}) pass_if_deep(state, a, b);
  }
}

/// Replans a body whose motion or surface has changed. A free body's island is replanned with it.
void after_change(EventLoop& world, std::uint32_t id) {
  world.replan(id);
  if (world.state.bodies[id].fixed) world.wake_around(id);
}

void set_twist(EventLoop& world, std::uint32_t id, Twist twist) {
  WorldState& state = world.state;
  WorldBody& body = state.bodies[id];
  check_number(twist.velocity, "", "the velocity");
  check_number(twist.spin, "", "the angular velocity");
  if (twist == body.path.twist(state.now)) return;
  body.fly(state.now, body.path.pose(state.now), twist, state.settings.gravity);
  after_change(world, id);
}

void replan_bodies_of(EventLoop& world, const WorldJoint& joint) {
  for (const std::uint32_t id : {joint.a, joint.b}) {
    if (!world.state.bodies[id].fixed) world.replan(id);
  }
}

std::uint32_t attach_joint(EventLoop& world, const SceneJoint& description) {
  WorldState& state = world.state;
  const WorldJoint joint(description, state.body_handles.index_of(description.a, "body"),
                         state.body_handles.index_of(description.b, "body"), state.bodies, state.now);
  const std::uint32_t id = state.joint_handles.next_index();
  check_count(id + 1);
  if (id == state.joints.size()) state.joints.emplace_back();
  state.joints[id] = joint;
  state.joint_handles.add();
  state.bodies[joint.a].joints.push_back(id);
  state.bodies[joint.b].joints.push_back(id);
  replan_bodies_of(world, joint);
  world.change_overlap(joint.a, joint.b, false);
  return id;
}

void detach_joint(EventLoop& world, std::uint32_t id) {
  WorldState& state = world.state;
  const WorldJoint& joint = state.joints[id];
  std::erase(state.bodies[joint.a].joints, id);
  std::erase(state.bodies[joint.b].joints, id);
  state.joint_handles.remove(id);
  replan_bodies_of(world, joint);
}

}  // namespace

void load_scene(EventLoop& world, const Scene& scene) {
  check_number(scene.gravity, "", "the gravity");
  check_positive(scene.max_penetration, "max_penetration");
  check_positive(scene.max_step, "max_step");
  WorldState& state = world.state;
  state.settings = {scene.gravity, {}, {}, scene.max_penetration, scene.max_step};
  state.bodies.reserve(std::min(scene.bodies.size(), limits::bodies));
  add_all(scene.bodies, "body ", [&](const SceneBody& body) {
    insert_body(world, {body, state.settings, 0});
  });
  add_all(scene.joints, "joint ", [&](const SceneJoint& joint) {
    if (std::max(joint.a, joint.b) >= scene.bodies.size())
      throw Error("there are only " + std::to_string(scene.bodies.size()) + " bodies, counted from 0");
    attach_joint(world, joint);
  });
  std::vector<std::uint32_t> thin;
  for (std::uint32_t id = 0; id < state.bodies.size(); ++id) {
    if (state.bodies[id].has_thin_piece) thin.push_back(id);
    if (!state.bodies[id].fixed) check_start(world, id);
  }
  lift_off_thin_pieces(world, std::move(thin));
}

std::uint32_t add_body(EventLoop& world, const SceneBody& description, IfInside if_inside) {
  const WorldState& state = world.state;
  WorldBody body(description, state.settings, state.now);
  for (const std::uint32_t other : bodies_near(world, body)) {
    if (if_inside == IfInside::refuse && body.may_collide(state.bodies[other]))
      check_depth(body, state.bodies[other], state.now,
                  [&] { return "the new body and " + state.name(other) + " would be "; });
  }
  const std::uint32_t id = insert_body(world, std::move(body));
  settle_body(world, id);
  return id;
}

void remove_body(EventLoop& world, std::uint32_t id) {
  WorldState& state = world.state;
  WorldBody& body = state.bodies[id];
  world.replan(id);
  world.wake_around(id);
  const std::size_t handle = state.body_handles.handle_of(id);
  std::erase_if(world.schedule.log, [&](const ContactEvent& event) {
    return !event.sensor && (event.a == handle || event.b == handle);
  });
  while (!body.joints.empty()) detach_joint(world, body.joints.back());
  while (!body.overlaps.empty()) world.change_overlap(id, body.overlaps.back(), false);
  if (const std::shared_ptr<const IslandCache> cache = std::move(body.island_cache)) {
    const auto other = std::ranges::find_if(
        cache->members, [&](std::uint32_t member) { return state.bodies[member].island_cache == cache; });
    if (other != cache->members.end()) world.replan(*other);
  }
  // An empty fixed body takes its place, so that its shape is freed.
  const std::uint64_t version = body.version + 1;
  body = WorldBody({.fixed = true}, state.settings, state.now);
  body.version = version;
  world.broad.remove(id);
  state.body_handles.remove(id);
}

std::uint32_t add_joint(EventLoop& world, const SceneJoint& description) {
  const std::uint32_t id = attach_joint(world, description);
  // A body with a joint keeps its distance from fixed thin pieces.
  const WorldJoint& joint = world.state.joints[id];
  for (const std::uint32_t body : {joint.a, joint.b}) {
    if (!world.state.bodies[body].fixed) lift_off_thin_pieces(world, {body});
  }
  return id;
}

void remove_joint(EventLoop& world, std::uint32_t id) {
  detach_joint(world, id);
  const WorldJoint& joint = world.state.joints[id];
  pass_if_deep(world.state, joint.a, joint.b);
  lift_off_thin_pieces(world, {world.state.bodies[joint.a].fixed ? joint.b : joint.a});
}

void set_pose(EventLoop& world, std::uint32_t id, Pose pose, IfInside if_inside) {
  WorldState& state = world.state;
  check_number(pose.position, "", "the position");
  check_number(pose.angle, "", "the angle");
  const BodyState before = state.bodies[id].state(state.now);
  if (pose.position == before.position && pose.angle == before.angle) return;
  const MovedBodies moved = move_with_joints(state, id, pose);
  if (if_inside == IfInside::refuse) check_places(world, moved);
  for (const auto& entry : moved) world.wake_around(entry.first);
  for (const auto& [index, body] : moved) state.bodies[index].path = body.path;
  // What it was passing through is decided anew.
  for (const auto& [index, body] : moved) {
    for (const std::uint32_t other : body.overlaps)
      state.set_overlap(index, other, !state.would_collide(index, other));
  }
  for (const auto& entry : moved) after_change(world, entry.first);
  for (const auto& entry : moved) settle_body(world, entry.first);
}

void set_velocity(EventLoop& world, std::uint32_t id, Vec2 velocity, double angular_velocity) {
  const WorldBody& body = world.state.bodies[id];
  check_number(angular_velocity, "", "the angular velocity");
  const Vec2 arm = rotated(body.mass.centre, Frame(body.path.pose(world.state.now)).rotation);
  set_twist(world, id, {Twist{velocity, angular_velocity}.at(arm), angular_velocity});
}

void apply_impulse(EventLoop& world, std::uint32_t id, Vec2 impulse, Vec2 point) {
  check_number(impulse, "", "the impulse");
  check_number(point, "", "the point");
  const WorldBody& body = world.state.bodies[id];
  const Vec2 arm = point - body.path.pose(world.state.now).position;
  const Twist change{body.inverse_mass.linear * impulse, body.inverse_mass.angular * cross(arm, impulse)};
  set_twist(world, id, body.path.twist(world.state.now) + change);
}

void set_force(EventLoop& world, std::uint32_t id, Vec2 force, double torque) {
  check_number(force, "", "the force");
  check_number(torque, "", "the torque");
  WorldBody& body = world.state.bodies[id];
  if (force == body.force && torque == body.torque) return;
  body.force = force;
  body.torque = torque;
  world.replan(id);
}

void set_surface_speed(EventLoop& world, std::uint32_t id, double speed) {
  check_number(speed, "", "the surface speed");
  if (std::exchange(world.state.bodies[id].surface_speed, speed) != speed) after_change(world, id);
}

void set_category(EventLoop& world, std::uint32_t id, std::uint64_t category, std::uint64_t mask) {
  WorldState& state = world.state;
  WorldBody& body = state.bodies[id];
  if (category == body.category && mask == body.mask) return;
  world.replan(id);
  world.wake_around(id);
  std::vector<std::uint32_t> strangers = bodies_near(world, body);
  std::erase_if(strangers, [&](std::uint32_t other) { return state.collide(id, other); });
  body.category = category;
  body.mask = mask;
  for (const std::uint32_t other : std::vector(body.overlaps)) {
    if (!state.meet(id, other)) world.change_overlap(id, other, false);
  }
  for (const std::uint32_t other : strangers) pass_if_deep(state, id, other);
  lift_off_thin_pieces(world, {id});
}

void set_motor(EventLoop& world, std::uint32_t id, Motor motor) {
  WorldJoint& joint = world.state.joints[id];
  joint.check_motor(motor);
  if (motor.speed == joint.motor.speed && motor.max_force == joint.motor.max_force) return;
  joint.motor = motor;
  joint.set_rules(world.state.bodies);
  replan_bodies_of(world, joint);
}

}  // namespace osculate::world::detail
