#include "ccd/rigid3d/motion/motion_bounds.hpp"

#include "numeric/simd/lanes.hpp"

namespace osculate::detail::rigid3d {

MotionBounds::MotionBounds(const RelativeMotion& motion, Interval span) : motion_(motion), span_(span) {
  const double time = middle(span);
  const double half = radius(span);
  const double far = magnitude(span);
  for (std::size_t body = 0; body < 2; ++body) {
    const Rotation& rotation = motion.rotation[body];
    columns_[body] = rotation.rounded_columns;
    half_turn_[body] = rotation.local_rate * half;
    if (rotation.squared_rate.is_zero()) continue;
    const scalar::Turn turn = scalar::turn_by(rotation.local_rate * time);
    const double cosine = turn.cos * rotation.first_cosine - turn.sin * rotation.first_sine;
    const double sine = turn.sin * rotation.first_cosine + turn.cos * rotation.first_sine;
    // Rodrigues' formula.
    for (Vec3& v : columns_[body]) {
      const Vec3 once = cross(rotation.axis, v);
      v = v + sine * once + (1 - cosine) * cross(rotation.axis, once);
    }
  }
  // For the local angle x, the cosine and the sine are each within (18 + 6|x|)u. With the errors of the axis
  // and of the first matrix and the roundings, a column is within (100 + 12|x|)u, and so a product with the
  // matrix is within (180 + 21|x|)u of the vector's length. That leaves more than 16u for each body's input
  // and 60u for a slope.
  rotation_error_ =
      roundoff * (512 + 24 * (motion.rotation[0].local_rate + motion.rotation[1].local_rate) * far);

  const std::array<Vec3, 3>& d = motion.rounded_offset;
  const double size = taxicab(d[0]) + far * (taxicab(d[1]) + far * taxicab(d[2]));
  offset_ = {d[0] + time * (d[1] + time * d[2]), half * (d[1] + 2 * time * d[2]),
             inflated(taxicab(d[2]) * half * half + 24 * roundoff * size + underflow_pad)};
}

// The vector goes round a circle whose radius is its distance from the axis. By Taylor's theorem it strays
// from its tangent by at most that radius times half the square of the angle.
VectorModel MotionBounds::direction(int body, Vec3 v) const {
  const Vec3 value = to_world(body, v);
  const Vec3 tangent = cross(motion_.rotation[body].axis, value);
  const double angle = half_turn_[body];
  const double rounding = rotation_error_ * taxicab(v);
  return {
      value, angle * tangent,
      inflated((taxicab(tangent) + rounding) * angle * angle / 2 + rounding * (1 + angle) + underflow_pad)};
}

VectorModel MotionBounds::point(int body, Vec3 r) const {
  const VectorModel arm = direction(body, r - motion_.rotation[body].centre);
  return body == 0 ? arm : arm + offset_;
}

// In the other body's frame, the vector n has the speed |Δω × n|. In the world, n itself has the constant
// speed |ω × n| for the owner's ω, which bounds how much the first speed can change.
double MotionBounds::swing(int owner, Vec3 unit_vector) const {
  const Vec3 n = to_world(owner, unit_vector);
  const Vec3 own = half_turn_[owner] * motion_.rotation[owner].axis;
  const Vec3 relative = own - half_turn_[1 - owner] * motion_.rotation[1 - owner].axis;
  const double both = 1 + half_turn_[0] + half_turn_[1];
  return inflated(length(cross(relative, n)) + length(relative) * length(cross(own, n)) +
                  rotation_error_ * both * both);
}

Vec3 MotionBounds::origin() const {
  const std::array<Vec3, 3>& path = motion_.rounded_path;
  return path[0] + middle(span_) * (path[1] + middle(span_) * path[2]);
}

}  // namespace osculate::detail::rigid3d
