#pragma once

// The changes that a caller makes to a world. Each checks its input first, so that an `Error` leaves the
// world as it was. Bodies and joints are given by their indices.

#include "dynamics/world/event_loop.hpp"

namespace osculate::world::detail {

/// Fills an empty world. @throws Error that names the body or the joint.
void load_scene(EventLoop& world, const Scene& scene);

std::uint32_t add_body(EventLoop& world, const SceneBody& description, IfInside if_inside);
void remove_body(EventLoop& world, std::uint32_t id);
std::uint32_t add_joint(EventLoop& world, const SceneJoint& description);
void remove_joint(EventLoop& world, std::uint32_t id);

void set_pose(EventLoop& world, std::uint32_t id, Pose pose, IfInside if_inside);
void set_velocity(EventLoop& world, std::uint32_t id, Vec2 velocity, double angular_velocity);
void apply_impulse(EventLoop& world, std::uint32_t id, Vec2 impulse, Vec2 point);
void set_force(EventLoop& world, std::uint32_t id, Vec2 force, double torque);
void set_surface_speed(EventLoop& world, std::uint32_t id, double speed);
void set_category(EventLoop& world, std::uint32_t id, std::uint64_t category, std::uint64_t mask);
void set_motor(EventLoop& world, std::uint32_t id, Motor motor);

}  // namespace osculate::world::detail
