#include "ccd/rigid2d/motion/kinematics.hpp"

#include "ccd/rigid2d/motion/members.hpp"
#include "ccd/rigid2d/shape/predicates.hpp"
#include "ccd/rigid2d/shape/shape_data.hpp"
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

// The offset between the centres is its value at the start, plus the velocity there times the time since,
// plus at most `bend`. It can be within reach only where both its components are: along that velocity, and
// across.
double arrival_time(const Motion& a, const Motion& b, double reach, Interval window) {
  const double duration = window.hi - window.lo;
  const Vec2 acceleration = b.acceleration - a.acceleration;
  const Vec2 velocity = b.velocity - a.velocity + window.lo * acceleration;
  const Vec2 offset = pose_at(b, window.lo).position - pose_at(a, window.lo).position;
  const double bend = (taxicab(acceleration) * duration / 2 + DBL_MIN) * duration;
  reach = inflated(reach + bend);
  const Vec2 way = unit(velocity);
  const double ahead = -dot(offset, way);
  if (std::abs(cross(offset, way)) > reach || ahead < -reach) return infinity;
  if (!(ahead > reach)) return window.lo;
  const double wait = (ahead - reach) / inflated(length(velocity) + DBL_MIN);
  return wait > 2 * duration ? infinity : std::max(window.lo, below(window.lo + below(wait)));
}

}  // namespace osculate::detail
