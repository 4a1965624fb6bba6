#pragma once

// What the collision code may ask of a motion in space, beside `pose_at`, `MotionBounds` and
// `RelativeMotion`.

#include "ccd/rigid3d/shape/vectors.hpp"
#include "numeric/rounding.hpp"

#include <osculate/interval.hpp>
#include <osculate/space/motion.hpp>

#include <string_view>

namespace osculate::detail::rigid3d {

/// Checks the numbers of a motion, and how far it travels and turns. @pre The window is valid.
/// @throws Error, naming `owner`, if one is not finite or is beyond a limit, or if the orientation is zero.
void check_motion(const space::Motion& motion, Interval window, std::string_view owner);

/// The rate at which the body turns, within 4u of itself.
[[nodiscard]] OSCULATE_SHARED inline double fastest_turning(const space::Motion& motion) {
  return length(motion.angular_velocity);
}

/// The position of `pose_at`.
[[nodiscard]] OSCULATE_SHARED inline Vec3 centre_at(const space::Motion& motion, double t) {
  return motion.position + motion.velocity * t + motion.acceleration * (t * t / 2);
}

/// At least how far rounding can move a point of the body's vertices' hull, when its pose at `t` and then the
/// point itself are computed in doubles. For a half-space it holds within `lever` of the body's centre.
[[nodiscard]] double pose_error(const space::Body& body, double t, double lever = 0);

/// The same, for a shape whose vertices are within `reach` of its origin.
///
/// A position has at most four roundings. The half angle is off by 5u of itself, which turns a point by 5u of
/// the whole angle. The two quaternions and their product are within 8u, 9u and 6u, and an error e in a
/// quaternion moves a point by at most 4e of its arm. Turning the point adds 24u. If t² underflows, the
/// acceleration magnifies that.
[[nodiscard]] OSCULATE_SHARED inline double pose_error(const space::Motion& m, double reach, double t,
                                                       double lever) {
  const double far = std::abs(t);
  const double path = taxicab(m.position) + (taxicab(m.velocity) + taxicab(m.acceleration) * far) * far;
  const double arm = reach + taxicab(m.centre) + lever;
  return 8 * roundoff * (path + arm * (16 + fastest_turning(m) * far)) + taxicab(m.acceleration) * DBL_MIN +
         underflow_pad;
}

/// A time before which the centres of two bodies are proved to be further apart than `reach`. It is after the
/// window if they stay so, and otherwise at least the window's start. `reach` must include room for rounding.
[[nodiscard]] double arrival_time(const space::Motion& a, const space::Motion& b, double reach,
                                  Interval window);

/// The quaternion with unit length, within 8u, at any scale. @pre It is not zero.
[[nodiscard]] OSCULATE_SHARED inline space::Quaternion normalised(space::Quaternion q) {
  const double largest =
      std::max(std::max(std::abs(q.w), std::abs(q.x)), std::max(std::abs(q.y), std::abs(q.z)));
  q = {q.w / largest, q.x / largest, q.y / largest, q.z / largest};
  const double size = std::sqrt(q.w * q.w + q.x * q.x + q.y * q.y + q.z * q.z);
  return {q.w / size, q.x / size, q.y / size, q.z / size};
}

[[nodiscard]] constexpr Vec3 vector_part(const space::Quaternion& q) { return {q.x, q.y, q.z}; }

/// Hamilton's product: the rotation `b`, and then `a`.
[[nodiscard]] constexpr space::Quaternion composed(const space::Quaternion& a, const space::Quaternion& b) {
  const Vec3 v = a.w * vector_part(b) + b.w * vector_part(a) + cross(vector_part(a), vector_part(b));
  return {a.w * b.w - dot(vector_part(a), vector_part(b)), v.x, v.y, v.z};
}

/// `v` turned by a unit quaternion. The rounding adds less than 24u of its length.
[[nodiscard]] constexpr Vec3 rotated(Vec3 v, const space::Quaternion& q) {
  const Vec3 axis{q.x, q.y, q.z};
  const Vec3 twice = 2 * cross(axis, v);
  return v + q.w * twice + cross(axis, twice);
}

}  // namespace osculate::detail::rigid3d
