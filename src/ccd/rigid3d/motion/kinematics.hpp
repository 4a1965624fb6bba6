#pragma once

// What the collision code may ask of a motion in space, beside `pose_at`, `MotionBounds` and
// `RelativeMotion`.

#include "ccd/rigid3d/shape/vectors.hpp"

#include <osculate/interval.hpp>
#include <osculate/space/motion.hpp>

#include <string_view>

namespace osculate::detail::rigid3d {

/// Checks the numbers of a motion, and how far it travels and turns. @pre The window is valid.
/// @throws Error, naming `owner`, if one is not finite or is beyond a limit, or if the orientation is zero.
void check_motion(const space::Motion& motion, Interval window, std::string_view owner);

/// The rate at which the body turns, within 4u of itself.
[[nodiscard]] double fastest_turning(const space::Motion& motion);

/// At least how far rounding can move a point of the body's vertices' hull, when its pose at `t` and then the
/// point itself are computed in doubles. For a half-space it holds within `lever` of the body's centre.
[[nodiscard]] double pose_error(const space::Body& body, double t, double lever = 0);

/// A time before which the centres of two bodies are proved to be further apart than `reach`. It is after the
/// window if they stay so, and otherwise at least the window's start. `reach` must include room for rounding.
[[nodiscard]] double arrival_time(const space::Motion& a, const space::Motion& b, double reach,
                                  Interval window);

/// The quaternion with unit length, within 8u, at any scale. @pre It is not zero.
[[nodiscard]] space::Quaternion normalised(space::Quaternion q);

[[nodiscard]] inline Vec3 vector_part(const space::Quaternion& q) { return {q.x, q.y, q.z}; }

/// Hamilton's product: the rotation `b`, and then `a`.
[[nodiscard]] inline space::Quaternion composed(const space::Quaternion& a, const space::Quaternion& b) {
  const Vec3 v = a.w * vector_part(b) + b.w * vector_part(a) + cross(vector_part(a), vector_part(b));
  return {a.w * b.w - dot(vector_part(a), vector_part(b)), v.x, v.y, v.z};
}

/// `v` turned by a unit quaternion. The rounding adds less than 24u of its length.
[[nodiscard]] inline Vec3 rotated(Vec3 v, const space::Quaternion& q) {
  const Vec3 axis{q.x, q.y, q.z};
  const Vec3 twice = 2 * cross(axis, v);
  return v + q.w * twice + cross(axis, twice);
}

}  // namespace osculate::detail::rigid3d
