#include "gap/relative_motion.hpp"

#include "numeric/phase.hpp"

namespace osculate::detail {
namespace {

std::array<Complex, 3> local_path(const Motion& motion, const Clock& clock) {
  const Complex half_acceleration = Dyadic(0.5) * exact(motion.acceleration);
  const Complex gained = clock.origin() * half_acceleration;
  const Complex mean_velocity = exact(motion.velocity) + gained;
  return {exact(motion.position) + clock.origin() * mean_velocity,
          power_of_two(clock.scale()) * (mean_velocity + gained),
          power_of_two(2 * clock.scale()) * half_acceleration};
}

Vec2 nearest(const Complex& z) { return {z.re.nearest(), z.im.nearest()}; }

}  // namespace

RelativeMotion::RelativeMotion(const Motion& a, const Motion& b, const Clock& clock)
    : centre{a.centre, b.centre} {
  const std::array<Complex, 3> path_a = local_path(a, clock);
  const std::array<Complex, 3> path_b = local_path(b, clock);
  for (std::size_t j = 0; j < offset.size(); ++j) {
    offset[j] = path_b[j] - path_a[j];
    rounded_offset[j] = nearest(offset[j]);
    rounded_path[j] = nearest(path_a[j]);
  }
  for (std::size_t body = 0; body < 2; ++body) {
    const Motion& motion = body == 0 ? a : b;
    phase[body] = clock.origin() * motion.angular_velocity + motion.angle;
    rate[body] = Dyadic(motion.angular_velocity).scaled(clock.scale());
    const scalar::Turn turn = turn_by(phase[body]);
    rounded_phase[body] = {turn.cos, turn.sin};
    rounded_rate[body] = rate[body].nearest();
  }
  rounded_rate_difference = (rate[1] - rate[0]).nearest();
}

}  // namespace osculate::detail
