#include "ccd/rigid2d/motion/relative_motion.hpp"

#include "ccd/rigid2d/shape/predicates.hpp"
#include "numeric/phase.hpp"
#include "numeric/rounding.hpp"

#include <numeric>

namespace osculate::detail {
namespace {

std::array<Complex, 3> local_path(ConstantSpin motion, const LocalTime& local_time) {
  return local_time.local_path(exact(motion.position()), exact(motion.velocity()),
                               exact(motion.acceleration()));
}

/// The greatest number of which both are whole multiples. @pre Each is a double times a power of two.
Dyadic common_divisor(const Dyadic& a, const Dyadic& b) {
  if (a.is_zero() || b.is_zero()) return abs(a + b);
  const std::array odd{std::gcd(a.limbs()[0], b.limbs()[0])};
  return {odd, false, std::min(a.low_bit(), b.low_bit())};
}

}  // namespace

Vec2 direction_of(const Complex& z) {
  if (z.is_zero()) return unit({});
  return unit(nearest(power_of_two(-(abs(z.re) + abs(z.im)).top_bit()) * z));
}

RelativeMotion::RelativeMotion(ConstantSpin a, ConstantSpin b, const LocalTime& local_time)
    : exact_centre{exact(a.centre()), exact(b.centre())}, centre{a.centre(), b.centre()} {
  const std::array<Complex, 3> path_a = local_path(a, local_time);
  const std::array<Complex, 3> path_b = local_path(b, local_time);
  for (std::size_t j = 0; j < offset.size(); ++j) {
    offset[j] = path_b[j] - path_a[j];
    rounded_offset[j] = nearest(offset[j]);
    rounded_path[j] = nearest(path_a[j]);
  }
  for (std::size_t body = 0; body < 2; ++body) {
    const ConstantSpin motion = body == 0 ? a : b;
    phase[body] = local_time.origin() * motion.rate() + motion.angle();
    rate[body] = Dyadic(motion.rate()).scaled(local_time.scale());
    const scalar::Turn turn = turn_by(phase[body]);
    rounded_phase[body] = {turn.cos, turn.sin};
    rounded_rate[body] = rate[body].nearest();
  }
  rounded_rate_difference = (rate[1] - rate[0]).nearest();
}

// With centres that keep their offset, the bodies stand as before once each has made whole turns. If the
// centres coincide, only their relative turn counts. Rates are whole multiples of a power of two, so they
// have a greatest common divisor, and that gives the period.
std::optional<Dyadic> RelativeMotion::period() const {
  if (!offset[1].is_zero() || !offset[2].is_zero()) return std::nullopt;
  const Dyadic common_rate = offset[0].is_zero() ? abs(rate[1] - rate[0]) : common_divisor(rate[0], rate[1]);
  // No window is longer than 1 in local time, so a slower rate has no whole period in it.
  constexpr double more_than_a_turn = 6.2832;
  if (common_rate < more_than_a_turn) return std::nullopt;
  return above(more_than_a_turn / common_rate.enclosure().lo);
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
