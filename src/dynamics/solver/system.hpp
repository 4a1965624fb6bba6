#pragma once

#include <osculate/impulses.hpp>

#include <cmath>

namespace osculate::solver::detail {

inline double length(Vec3 v) { return std::hypot(v.x, v.y, v.z); }
inline Vec3 unit(Vec3 v) { return {v.x / length(v), v.y / length(v), v.z / length(v)}; }
inline Vec3 times(const std::array<Vec3, 3>& rows, Vec3 v) {
  return {dot(rows[0], v), dot(rows[1], v), dot(rows[2], v)};
}
inline Vec3 velocity_at(const RigidBody& body, Vec3 point) {
  return body.velocity + cross(body.angular_velocity, point - body.position);
}
inline bool is_fixed(const RigidBody& body) {
  return body.inverse_mass == 0 && body.inverse_inertia == std::array<Vec3, 3>{};
}

/// @throws Error that names what is wrong, and its index.
void check(const RigidBody& body, std::size_t index);
void check(const ContactPoint& contact, std::size_t index, std::size_t bodies);

/// A copy of the system, after checking it. In the plane, every component that has no meaning there is set to
/// 0.
[[nodiscard]] System checked(const System& system);

}  // namespace osculate::solver::detail
