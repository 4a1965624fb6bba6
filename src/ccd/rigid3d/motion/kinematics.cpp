#include "ccd/rigid3d/motion/kinematics.hpp"

#include "ccd/rigid3d/shape/shape_data.hpp"
#include "ccd/search/arrival.hpp"
#include "ccd/search/input_checks.hpp"
#include "core/environment.hpp"
#include "numeric/rounding.hpp"

#include <string>

namespace osculate::detail::rigid3d {

void check_motion(const space::Motion& motion, Interval window, std::string_view owner) {
  check_vector(motion.position, owner, "position");
  check_vector(motion.velocity, owner, "velocity");
  check_vector(motion.acceleration, owner, "acceleration");
  const space::Quaternion& q = motion.orientation;
  for (const double x : {q.w, q.x, q.y, q.z}) check_number(x, owner, "orientation");
  if (q == space::Quaternion{0, 0, 0, 0})
    throw Error(std::string(owner) + ": orientation is the zero quaternion, which stands for no rotation");
  check_vector(motion.angular_velocity, owner, "angular_velocity");
  check_vector(motion.centre, owner, "centre");
  check_travel(taxicab(motion.velocity), taxicab(motion.acceleration), fastest_turning(motion), window,
               owner);
}

double pose_error(const space::Body& body, double t, double lever) {
  return pose_error(body.motion, ShapeData::of(body.shape).reach(), t, lever);
}

double arrival_time(const space::Motion& a, const space::Motion& b, double reach, Interval window) {
  const Vec3 acceleration = b.acceleration - a.acceleration;
  const Vec3 velocity = b.velocity - a.velocity + window.lo * acceleration;
  const Vec3 offset = pose_at(b, window.lo).position - pose_at(a, window.lo).position;
  const Vec3 way = unit(velocity);
  return earliest_arrival(
      {-dot(offset, way), length(cross(offset, way)), length(velocity), taxicab(acceleration)}, reach,
      window);
}

}  // namespace osculate::detail::rigid3d

namespace osculate::space {

using namespace detail::rigid3d;

Motion sweep(const Pose& start, const Pose& end, Vec3 centre) noexcept {
  const detail::DefaultEnvironment environment;
  Motion motion{.position = start.position,
                .velocity = end.position - start.position,
                .orientation = start.orientation,
                .centre = centre};
  // A query refuses the zero quaternion. This hands it on, so that the error names it.
  constexpr Quaternion zero{0, 0, 0, 0};
  if (start.orientation == zero || end.orientation == zero) motion.orientation = zero;
  if (motion.orientation == zero || start.orientation == end.orientation) return motion;

  const Quaternion from = normalised(start.orientation);
  const Quaternion turn = composed(normalised(end.orientation), {from.w, -from.x, -from.y, -from.z});
  // q and -q are the same rotation, and the one with w >= 0 turns by at most half a turn.
  const Vec3 axis = (turn.w < 0 ? -1 : 1) * vector_part(turn);
  motion.angular_velocity = 2 * std::atan2(length(axis), std::abs(turn.w)) * unit(axis);
  return motion;
}

Pose pose_at(const Motion& motion, double t) noexcept {
  const detail::DefaultEnvironment environment;
  const double half_angle = fastest_turning(motion) * t / 2;
  const Vec3 axis = std::sin(half_angle) * unit(motion.angular_velocity);
  return {centre_at(motion, t),
          composed({std::cos(half_angle), axis.x, axis.y, axis.z}, normalised(motion.orientation))};
}

Vec3 point_at(const Motion& motion, Vec3 r, double t) noexcept {
  const detail::DefaultEnvironment environment;
  const Pose pose = pose_at(motion, t);
  return pose.position + rotated(r - motion.centre, pose.orientation);
}

}  // namespace osculate::space
