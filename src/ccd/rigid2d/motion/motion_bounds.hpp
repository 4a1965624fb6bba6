#pragma once

#include "ccd/rigid2d/motion/relative_motion.hpp"
#include "ccd/rigid2d/shape/predicates.hpp"

#include <array>

namespace osculate::detail {

/// Two bodies over a span of local time, in doubles, with proved bounds. It answers the easy questions, so
/// that exact gaps are built only for features that may touch. A span may be a single instant.
///
/// Points and directions belong to the body that is not `owner`, and results are in the frame of `owner`.
class MotionBounds {
 public:
  /// `extent` is at least the sum of both bodies' reach, of their centres' distances, and of any clearance.
  MotionBounds(const RelativeMotion& motion, Interval span, double extent);

  /// Where a point is at the middle of the span.
  [[nodiscard]] Vec2 position(int owner, Vec2 point) const {
    return origin_[owner] + direction(owner, point - motion_.centre[1 - owner]);
  }
  [[nodiscard]] Vec2 direction(int owner, Vec2 v) const { return rotated(v, relative_turn_[owner]); }
  [[nodiscard]] Vec2 velocity(int owner, Vec2 point) const;
  [[nodiscard]] Vec2 acceleration(int owner, Vec2 point) const;

  /// Contains, throughout the span, the point's coordinate along a unit vector that is fixed in the owner.
  /// There is room in it for the rounding of that vector, and for subtracting an anchor and a clearance.
  [[nodiscard]] Interval along(int owner, Vec2 axis, Vec2 point) const;

  /// A lower bound on the gap between two segments throughout the span, along an axis that does not turn.
  /// It beats `along` when the bodies spin fast. The axis points from body 0 to body 1, in the world.
  [[nodiscard]] double gap_along_world(Vec2 axis, Arrow a, Arrow b) const;

  /// At least how far the point gets from `position` in the span, with the same room as `along`.
  [[nodiscard]] double travel(int owner, Vec2 point) const;
  /// The share of `travel` that comes from the curvature of the path.
  [[nodiscard]] double bend(int owner, Vec2 point) const;
  /// The share of `travel` that comes from rounding.
  [[nodiscard]] double error() const { return error_; }
  /// At least `travel`, for all points of either body.
  [[nodiscard]] double slack() const { return error_ + speed_ * half_; }
  /// At least the speed of any point relative to the other body.
  [[nodiscard]] double speed() const { return speed_; }
  /// At least the error of `direction`, in radians, throughout the span.
  [[nodiscard]] double angle_error() const { return angle_error_; }
  /// How far the two bodies together turn in half the span.
  [[nodiscard]] double spin() const;

  /// At the middle of the span.
  [[nodiscard]] Vec2 world_direction(int body, Vec2 v) const { return rotated(v, turn_[body]); }
  [[nodiscard]] Vec2 world_position(int body, Vec2 point) const;
  [[nodiscard]] Vec2 centre_offset() const { return offset_; }

 private:
  /// `bend`, for a bound on the acceleration of the other's centre.
  [[nodiscard]] double bend_for(double curvature, int owner, Vec2 point) const;

  const RelativeMotion& motion_;
  double time_;
  double half_;
  Vec2 offset_;
  Vec2 offset_rate_;
  std::array<Vec2, 2> turn_;
  std::array<Vec2, 2> relative_turn_;
  std::array<Vec2, 2> origin_;         ///< The other's centre.
  std::array<Vec2, 2> drift_;          ///< Its velocity.
  std::array<double, 2> curvature_{};  ///< A bound on its acceleration.
  std::array<Vec2, 2> pull_;           ///< The share of that acceleration that is not from turning.
  std::array<double, 2> curvature_beside_pull_{};  ///< A bound on the rest, and on how the pull changes.
  double speed_;
  double error_;
  double angle_error_;
};

}  // namespace osculate::detail
