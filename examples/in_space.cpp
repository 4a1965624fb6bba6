// A tumbling crate is thrown at a ramp, and bounces down it to the ground. Each frame moves the crate to the
// safe time of its next impact, applies an impulse there, and goes on with the rest of the frame.

#include <osculate/space.hpp>

#include <array>
#include <iostream>

namespace {

using osculate::Vec3;
namespace space = osculate::space;

constexpr Vec3 free_fall{0, 0, -9.81};
constexpr double restitution = 0.8;
/// The crate is a cube of side 1 and mass 1. Its inertia is the same about every axis, so its spin is
/// constant in flight.
constexpr double inertia = 1.0 / 6;

/// Makes `t` the new time 0 of the motion.
void advance(space::Motion& motion, double t) {
  const space::Pose pose = space::pose_at(motion, t);
  motion.position = pose.position;
  motion.orientation = pose.orientation;
  motion.velocity = motion.velocity + t * motion.acceleration;
}

/// Applies a frictionless impulse. The normal points from the crate to what it hit.
void bounce(space::Motion& motion, Vec3 point, Vec3 normal) {
  const Vec3 lever = cross(point - motion.position, normal);
  const double closing_speed = dot(motion.velocity, normal) + dot(motion.angular_velocity, lever);
  const double impulse = (1 + restitution) * closing_speed / (1 + dot(lever, lever) / inertia);
  motion.velocity = motion.velocity - impulse * normal;
  motion.angular_velocity = motion.angular_velocity - impulse / inertia * lever;
}

}  // namespace

int main() {
  const std::array<space::Body, 2> level{
      {{space::Shape::half_space({0, 0, 1}, 0)},
       {space::Shape::hull({{0, -9, 0}, {0, 9, 0}, {8, -9, 0}, {8, 9, 0}, {8, -9, 4}, {8, 9, 4}})}}};
  const std::array names{"ground", "ramp"};
  space::Body crate{space::Shape::box({0.5, 0.5, 0.5}),
                    {.position = {0, 0, 5},
                     .velocity = {5, 0, 0},
                     .acceleration = free_fall,
                     .angular_velocity = {2, 7, 1}}};

  std::array<int, 2> bounces{};
  for (int frame = 0; frame < 240; ++frame) {
    for (double left = 1.0 / 60; left > 0;) {
      const space::FirstImpact impact =
          space::first_impact(crate, level, {.window = {0, left}, .first = osculate::First::penetration});
      // The safe time never leaves the crate inside the level, so no query may start with an overlap.
      if (impact.status == osculate::Status::overlap || impact.status == osculate::Status::error) return 1;
      advance(crate.motion, impact.t_safe);
      left -= impact.t_safe;
      if (!impact.body) continue;
      bounce(crate.motion, impact.point, impact.normal);
      std::cout << "frame " << frame << ": " << name(impact.features) << " with the " << names[*impact.body]
                << '\n';
      // A crate that comes to rest would bounce without end. That needs a solver for contact forces.
      if (++bounces[*impact.body] > 100) return 1;
    }
  }
  return bounces[0] > 0 && bounces[1] > 0 ? 0 : 1;
}
