#include "ccd/rigid2d/shape/predicates.hpp"
#include "core/environment.hpp"

#include <osculate/motion.hpp>

#include <cmath>

namespace osculate {

Pose pose_at(const Motion& motion, double t) noexcept {
  const detail::DefaultEnvironment environment;
  return {motion.position + motion.velocity * t + motion.acceleration * (t * t / 2),
          motion.angle + motion.angular_velocity * t};
}

Vec2 point_at(const Motion& motion, Vec2 r, double t) noexcept {
  const Pose pose = pose_at(motion, t);
  return pose.position + detail::rotated(r - motion.centre, {std::cos(pose.angle), std::sin(pose.angle)});
}

}  // namespace osculate
