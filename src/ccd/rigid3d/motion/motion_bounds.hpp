#pragma once

#include "ccd/rigid3d/motion/relative_motion.hpp"
#include "ccd/rigid3d/motion/taylor_model.hpp"

namespace osculate::detail::rigid3d {

/// Two bodies over a span of local time, in doubles, with proved bounds. It answers the easy questions, so
/// that exact gaps are built only for features that may touch. A span may be a single instant. The frame of
/// the results is that of `RelativeMotion`.
class MotionBounds {
 public:
  MotionBounds(const RelativeMotion& motion, Interval span);

  /// A vector that is fixed in a body. The model also holds for any vector within 16u of `v`, relative to its
  /// length.
  [[nodiscard]] VectorModel direction(int body, Vec3 v) const;
  /// A point of a body's frame.
  [[nodiscard]] VectorModel point(int body, Vec3 r) const;

  /// From the frame of a body and back to it, at the middle of the span.
  [[nodiscard]] Vec3 to_world(int body, Vec3 v) const {
    return v.x * columns_[body][0] + v.y * columns_[body][1] + v.z * columns_[body][2];
  }
  [[nodiscard]] Vec3 to_body(int body, Vec3 v) const {
    return {dot(v, columns_[body][0]), dot(v, columns_[body][1]), dot(v, columns_[body][2])};
  }
  /// At least the error of one of those calls for each body, relative to the vector's length.
  [[nodiscard]] double rotation_error() const { return rotation_error_; }

  /// At least how far a unit vector that is fixed in the `owner` gets, as the other body sees it, from where
  /// `to_world` and `to_body` put it.
  [[nodiscard]] double swing(int owner, Vec3 unit_vector) const;
  /// How far a body turns in half the span.
  [[nodiscard]] double half_turn(int body) const { return half_turn_[body]; }

  /// Where the origin of this frame is in the world, at the middle of the span.
  [[nodiscard]] Vec3 origin() const;
  [[nodiscard]] Interval span() const { return span_; }

 private:
  const RelativeMotion& motion_;
  Interval span_;
  std::array<std::array<Vec3, 3>, 2> columns_;
  std::array<double, 2> half_turn_{};
  double rotation_error_;
  VectorModel offset_;
};

}  // namespace osculate::detail::rigid3d
