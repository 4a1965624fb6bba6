#pragma once

// Rigid motions in the plane, and the bodies that follow them.

#include <osculate/shape.hpp>
#include <osculate/vec2.hpp>

namespace osculate {

/// Where a body is at one instant.
struct Pose {
  Vec2 position{};   ///< The centre of rotation, in the world.
  double angle = 0;  ///< Radians, anticlockwise.
};

/// Quadratic translation and constant spin. At time t, the point `r` of the body's frame is at
///
///     position + velocity t + acceleration t²/2 + R(angle + angular_velocity t) (r - centre)
///
/// Queries treat these doubles as exact numbers, and answer for that formula without rounding.
struct Motion {
  /// Where `centre` is in the world at t = 0. By default, `centre` is the origin of the body's frame.
  Vec2 position{};
  Vec2 velocity{};
  Vec2 acceleration{};
  double angle = 0;
  double angular_velocity = 0;
  /// The centre of rotation, in the body's frame.
  Vec2 centre{};
};

/// A shape in motion.
struct Body {
  Shape shape{};
  Motion motion{};
};

/// The motion from `start` at t = 0 to `end` at t = 1, as engines store a step.
///
/// The start is exact. Each velocity is `end - start`, rounded to the nearest double, so the pose at t = 1
/// differs from `end` by at most half an ulp of that difference. Angles are not wrapped.
[[nodiscard]] constexpr Motion sweep(Pose start, Pose end, Vec2 centre = {}) noexcept {
  return {.position = start.position,
          .velocity = end.position - start.position,
          .angle = start.angle,
          .angular_velocity = end.angle - start.angle,
          .centre = centre};
}

/// The pose in plain doubles: `position + velocity * t + acceleration * (t * t / 2)` and
/// `angle + angular_velocity * t`, with every operation rounded.
[[nodiscard]] Pose pose_at(const Motion& motion, double t) noexcept;

/// Where the point `r` of the body's frame is at time `t`, in plain doubles.
[[nodiscard]] Vec2 point_at(const Motion& motion, Vec2 r, double t) noexcept;

}  // namespace osculate
