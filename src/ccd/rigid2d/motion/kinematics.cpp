#include "ccd/rigid2d/motion/kinematics.hpp"

#include "ccd/rigid2d/motion/members.hpp"
#include "ccd/rigid2d/shape/predicates.hpp"
#include "ccd/rigid2d/shape/shape_data.hpp"
#include "ccd/search/arrival.hpp"
#include "ccd/search/input_checks.hpp"
#include "numeric/rounding.hpp"

namespace osculate::detail {

void check_motion(const Motion& motion, Interval window, std::string_view owner) {
  for_each_motion_member([owner](const char* name, const auto& value) { check_number(value, owner, name); },
                         motion);
  check_travel(taxicab(motion.velocity), taxicab(motion.acceleration), fastest_turning(motion), window,
               owner);
}

double fastest_turning(const Motion& motion) { return std::abs(motion.angular_velocity); }

bool have_equal_angles(const Motion& a, const Motion& b) {
  return a.angle == b.angle && a.angular_velocity == b.angular_velocity;
}

double size_of_terms(const Motion& m, double arm, double t) {
  const double far = std::abs(t);
  return taxicab(m.position) + (taxicab(m.velocity) + taxicab(m.acceleration) * far) * far +
         (arm + taxicab(m.centre)) * (2 + std::abs(m.angle) + std::abs(m.angular_velocity) * far);
}

// A position has at most four roundings, an angle two, and placing a point adds less than 8u of its arm.
// If t² underflows, the acceleration magnifies that.
double pose_error(const Body& body, double t) {
  return 8 * roundoff * size_of_terms(body.motion, ShapeData::of(body.shape).reach(), t) +
         taxicab(body.motion.acceleration) * DBL_MIN + underflow_pad;
}

double arrival_time(const Motion& a, const Motion& b, double reach, Interval window) {
  const Vec2 acceleration = b.acceleration - a.acceleration;
  const Vec2 velocity = b.velocity - a.velocity + window.lo * acceleration;
  const Vec2 offset = pose_at(b, window.lo).position - pose_at(a, window.lo).position;
  const Vec2 way = unit(velocity);
  return earliest_arrival(
      {-dot(offset, way), std::abs(cross(offset, way)), length(velocity), taxicab(acceleration)}, reach,
      window);
}

}  // namespace osculate::detail
