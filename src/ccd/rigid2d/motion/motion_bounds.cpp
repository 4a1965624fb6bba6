// A point with arm r is at z = exp(-iθ) d + exp(iΔθ) r in the owner's frame. Taylor's theorem bounds it over
// the span by z ± (|z'| h + M h²/2), where M >= |z''| = |exp(-iθ) (d'' - 2iω d' - ω² d) - Δω² exp(iΔθ) r|.
// Along an axis, only that component of exp(-iθ) d'' counts. It changes by at most |d''| |ω| h in the span.

#include "ccd/rigid2d/motion/motion_bounds.hpp"

#include "numeric/rounding.hpp"
#include "numeric/simd/lanes.hpp"

namespace osculate::detail {

MotionBounds::MotionBounds(const RelativeMotion& motion, Interval span, double extent)
    : motion_(motion), time_(middle(span)), half_(radius(span)) {
  const std::array<Vec2, 3>& d = motion.rounded_offset;
  offset_ = d[0] + time_ * (d[1] + time_ * d[2]);
  offset_rate_ = d[1] + 2 * time_ * d[2];
  for (std::size_t body = 0; body < 2; ++body) {
    const double angle = motion.rounded_rate[body] * time_;
    turn_[body] = motion.rounded_phase[body];
    if (angle == 0) continue;
    const scalar::Turn turn = scalar::turn_by(angle);
    turn_[body] = rotated(turn_[body], {turn.cos, turn.sin});
  }

  // Each turn is off by (18 + 6|ωt|) u. A position has the error of both and 28u more from the offset, the
  // products and the sums; a velocity likewise. That leaves 32u for what callers add.
  const double far = magnitude(span);
  const double rates = std::abs(motion.rounded_rate[0]) + std::abs(motion.rounded_rate[1]);
  const double relative_error = roundoff * (96 + 8 * rates * far);
  const double size = taxicab(d[0]) + far * (taxicab(d[1]) + far * taxicab(d[2])) + extent;
  const double size_rate = taxicab(d[1]) + 2 * far * taxicab(d[2]);
  speed_ = inflated(size_rate + rates * size);
  error_ = relative_error * (size + speed_ * half_) + underflow_pad;
  angle_error_ = relative_error + inflated(std::abs(motion.rounded_rate_difference) * half_);

  const double pull = 2 * taxicab(d[2]);
  const double most_rate = taxicab(offset_rate_) + pull * half_ + relative_error * size_rate;
  const double most_offset = taxicab(offset_) + most_rate * half_ + relative_error * (size - extent);
  for (std::size_t owner = 0; owner < 2; ++owner) {
    const double way = owner == 0 ? 1 : -1;
    const double rate = motion.rounded_rate[owner];
    relative_turn_[owner] = unrotated(turn_[1 - owner], turn_[owner]);
    const Vec2 arm = unrotated(way * offset_, turn_[owner]);
    origin_[owner] = motion.centre[owner] + arm;
    drift_[owner] = unrotated(way * offset_rate_, turn_[owner]) - rate * perpendicular(arm);
    const double from_turning = std::abs(rate) * (2 * most_rate + std::abs(rate) * most_offset);
    curvature_[owner] = pull + from_turning;
    pull_[owner] = unrotated(2 * d[2], turn_[owner]);
    curvature_beside_pull_[owner] = from_turning + pull * (std::abs(rate) * half_ + relative_error);
  }
}

Vec2 MotionBounds::velocity(int owner, Vec2 point) const {
  const double rate = owner == 0 ? motion_.rounded_rate_difference : -motion_.rounded_rate_difference;
  return drift_[owner] + rate * perpendicular(direction(owner, point - motion_.centre[1 - owner]));
}

Vec2 MotionBounds::acceleration(int owner, Vec2 point) const {
  const double rate = motion_.rounded_rate[owner];
  const double difference = motion_.rounded_rate_difference;
  const Vec2 linear =
      2 * motion_.rounded_offset[2] - 2 * rate * perpendicular(offset_rate_) - rate * rate * offset_;
  return unrotated(owner == 0 ? linear : -linear, turn_[owner]) -
         difference * difference * direction(owner, point - motion_.centre[1 - owner]);
}

double MotionBounds::bend(int owner, Vec2 point) const { return bend_for(curvature_[owner], owner, point); }

double MotionBounds::bend_for(double curvature, int owner, Vec2 point) const {
  const double rate = motion_.rounded_rate_difference;
  return inflated((curvature + rate * rate * taxicab(point - motion_.centre[1 - owner])) * half_ * half_ / 2);
}

Interval MotionBounds::along(int owner, Vec2 axis, Vec2 point) const {
  const double value = dot(axis, position(owner, point));
  const double curvature =
      std::min(curvature_[owner], std::abs(dot(axis, pull_[owner])) + curvature_beside_pull_[owner]);
  const double swing =
      std::abs(dot(axis, velocity(owner, point))) * half_ + bend_for(curvature, owner, point) + error_;
  return {value - swing, value + swing};
}

double MotionBounds::travel(int owner, Vec2 point) const {
  return taxicab(velocity(owner, point)) * half_ + bend(owner, point) + error_;
}

double MotionBounds::gap_along_world(Vec2 axis, Arrow a, Arrow b) const {
  // An arm sticks out by at most its length, and moves by at most its length times its turn.
  const auto sticks_out = [this](int body, Vec2 way, Arrow segment) {
    double most = -infinity;
    for (const Vec2 end : {segment.from, segment.to}) {
      const Vec2 arm = end - motion_.centre[body];
      const double size = length(arm);
      const double moved = size * std::abs(motion_.rounded_rate[body]) * half_;
      most = std::max(most, std::min(size, dot(way, rotated(arm, turn_[body])) + moved));
    }
    return most;
  };
  const double approach =
      std::abs(dot(axis, offset_rate_)) + std::abs(dot(axis, motion_.rounded_offset[2])) * half_;
  return dot(axis, offset_) - approach * half_ - sticks_out(0, axis, a) - sticks_out(1, -axis, b) - error_;
}

double MotionBounds::spin() const {
  return (std::abs(motion_.rounded_rate[0]) + std::abs(motion_.rounded_rate[1])) * half_;
}

Vec2 MotionBounds::world_position(int body, Vec2 point) const {
  const std::array<Vec2, 3>& path = motion_.rounded_path;
  const Vec2 arm = world_direction(body, point - motion_.centre[body]);
  return path[0] + time_ * (path[1] + time_ * path[2]) + (body == 0 ? arm : offset_ + arm);
}

}  // namespace osculate::detail
