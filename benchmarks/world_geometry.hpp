#pragma once

// Geometry in plain doubles, for the judges of the world. It shares no code with the library.

#include <osculate/world.hpp>

#include <cmath>
#include <span>
#include <vector>

namespace osculate::plain {

[[nodiscard]] inline double cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }
[[nodiscard]] inline double norm(Vec2 v) { return std::sqrt(dot(v, v)); }
[[nodiscard]] inline Vec2 left_of(Vec2 v) { return {-v.y, v.x}; }
[[nodiscard]] inline Vec2 direction(double angle) { return {std::cos(angle), std::sin(angle)}; }
[[nodiscard]] inline Vec2 turned(Vec2 v, double angle) {
  const Vec2 x = direction(angle);
  return v.x * x + v.y * left_of(x);
}
[[nodiscard]] inline Vec2 to_world(const world::BodyState& state, Vec2 point) {
  return state.position + turned(point, state.angle);
}
[[nodiscard]] inline Vec2 to_frame(const world::BodyState& state, Vec2 point) {
  return turned(point - state.position, -state.angle);
}
/// The velocity of the body's point that is now at `point` in the world.
[[nodiscard]] inline Vec2 velocity_at(const world::BodyState& state, Vec2 point) {
  return state.velocity + state.angular_velocity * left_of(point - state.position);
}

/// A point, a segment or an anticlockwise convex polygon in the world, which may be rounded.
struct Piece {
  std::vector<Vec2> vertices{};
  double radius = 0;
  Vec2 lo{};  ///< The corners of a box around it.
  Vec2 hi{};
};

[[nodiscard]] bool is_concave(const Part& part);

/// The convex pieces of a shape whose polygons run anticlockwise. A concave polygon gives only its edges,
/// each of which lies in a piece however the polygon is cut up. A half-plane gives a very large box.
[[nodiscard]] std::vector<Piece> pieces_of(const Shape& shape, const world::BodyState& state);

/// The distance between two pieces, or minus the shortest move that frees them.
[[nodiscard]] double gap(const Piece& a, const Piece& b);

/// The depth of the deepest pair of pieces, or 0 if all are apart.
[[nodiscard]] double depth(std::span<const Piece> a, std::span<const Piece> b);

/// The distance from a point to the outline of a simple polygon. It is negative outside.
[[nodiscard]] double depth_in(std::span<const Vec2> outline, Vec2 point);

/// False for two fixed bodies, and for two that share a joint.
[[nodiscard]] bool collide(const world::Scene& scene, std::size_t a, std::size_t b);

/// The given mass, or that of the density. @pre Polygons run anticlockwise, and rounded ones are convex.
[[nodiscard]] world::Mass mass(const world::SceneBody& body);

[[nodiscard]] double kinetic_energy(const world::Mass& mass, const world::BodyState& state);
[[nodiscard]] double potential_energy(const world::Mass& mass, const world::BodyState& state, Vec2 gravity);

}  // namespace osculate::plain
