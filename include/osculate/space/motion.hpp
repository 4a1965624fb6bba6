#pragma once

// Rigid motions in space.

#include <osculate/space/shape.hpp>
#include <osculate/vec3.hpp>

namespace osculate::space {

/// A rotation, with the real part `w` first. The quaternion may have any length but 0, and stands for the
/// exact rotation of its unit multiple. eigen.hpp converts to and from Eigen's quaternions.
struct Quaternion {
  double w = 1;
  double x = 0;
  double y = 0;
  double z = 0;

  friend constexpr bool operator==(Quaternion, Quaternion) = default;
};

/// Where a body is at one instant.
struct Pose {
  Vec3 position{};  ///< Of the centre of rotation, in the world.
  Quaternion orientation{};
};

/// Quadratic translation, and constant spin about a fixed axis. At time t, the point `r` of the body's frame
/// is at
///
///     position + velocity t + acceleration t²/2 + exp(t [angular_velocity]×) Q (r - centre)
///
/// where Q is the rotation of `orientation`. Queries read these doubles as exact numbers, and that formula
/// without rounding.
struct Motion {
  /// Of `centre`, in the world, at t = 0. By default that is the origin of the body's frame.
  Vec3 position{};
  Vec3 velocity{};
  Vec3 acceleration{};
  Quaternion orientation{};
  /// In the world. Its length is the rate of turning in radians.
  Vec3 angular_velocity{};
  /// The centre of rotation, in the body's frame.
  Vec3 centre{};
};

/// A shape in motion.
struct Body {
  Shape shape{};
  Motion motion{};
};

/// The motion from `start` at t = 0 to `end` at t = 1 by the shortest turn, as engines store a step. The
/// start is exact. The velocities are rounded, so the pose at t = 1 differs from `end` by a few ulp.
[[nodiscard]] Motion sweep(const Pose& start, const Pose& end, Vec3 centre = {}) noexcept;

/// The pose in plain doubles. Its quaternion has unit length, to rounding.
[[nodiscard]] Pose pose_at(const Motion& motion, double t) noexcept;

/// Where the point `r` of the body's frame is at time `t`, in plain doubles.
[[nodiscard]] Vec3 point_at(const Motion& motion, Vec3 r, double t) noexcept;

}  // namespace osculate::space
