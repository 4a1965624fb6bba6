#include "ccd/rigid2d/motion/relative_motion.hpp"

#include "ccd/rigid2d/shape/predicates.hpp"
#include "numeric/phase.hpp"

namespace osculate::detail {
namespace {

std::array<Complex, 3> local_path(const Motion& motion, const LocalTime& local_time) {
  const Complex half_acceleration = Dyadic(0.5) * exact(motion.acceleration);
  const Complex gained = local_time.origin() * half_acceleration;
  const Complex mean_velocity = exact(motion.velocity) + gained;
  return {exact(motion.position) + local_time.origin() * mean_velocity,
          power_of_two(local_time.scale()) * (mean_velocity + gained),
          power_of_two(2 * local_time.scale()) * half_acceleration};
}

}  // namespace

Vec2 direction_of(const Complex& z) {
  if (z.is_zero()) return unit({});
  return unit(nearest(power_of_two(-(abs(z.re) + abs(z.im)).top_bit()) * z));
}

RelativeMotion::RelativeMotion(const Motion& a, const Motion& b, const LocalTime& local_time)
    : exact_centre{exact(a.centre), exact(b.centre)}, centre{a.centre, b.centre} {
  const std::array<Complex, 3> path_a = local_path(a, local_time);
  const std::array<Complex, 3> path_b = local_path(b, local_time);
  for (std::size_t j = 0; j < offset.size(); ++j) {
    offset[j] = path_b[j] - path_a[j];
    rounded_offset[j] = nearest(offset[j]);
    rounded_path[j] = nearest(path_a[j]);
  }
  for (std::size_t body = 0; body < 2; ++body) {
    const Motion& motion = body == 0 ? a : b;
    phase[body] = local_time.origin() * motion.angular_velocity + motion.angle;
    rate[body] = Dyadic(motion.angular_velocity).scaled(local_time.scale());
    const scalar::Turn turn = turn_by(phase[body]);
    rounded_phase[body] = {turn.cos, turn.sin};
    rounded_rate[body] = rate[body].nearest();
  }
  rounded_rate_difference = (rate[1] - rate[0]).nearest();
}

void RelativeMotion::add(const Shift& shift) {
  for (std::size_t j = 0; j < offset.size(); ++j) {
    if (shift.path[j].is_zero()) continue;
    offset[j] = offset[j] + shift.path[j];
    rounded_offset[j] = nearest(offset[j]);
  }
  for (std::size_t body = 0; body < 2; ++body) {
    if (shift.fixed[body].is_zero()) continue;
    exact_centre[body] = exact_centre[body] + Dyadic(body == 0 ? 1 : -1) * shift.fixed[body];
    centre[body] = nearest(exact_centre[body]);
  }
}

}  // namespace osculate::detail
