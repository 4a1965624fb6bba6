#pragma once

// The motions of both dimensions in one form, with poses and bounding boxes in plain doubles.

#include "scene/index/piece_set.hpp"

#include <osculate/motion.hpp>
#include <osculate/space/motion.hpp>

namespace osculate::detail::scene {

inline Vec3 in_space(Vec2 v) { return {v.x, v.y, 0}; }
inline Vec3 in_space(Vec3 v) { return v; }

/// The inverse of `in_space`.
template <class Vector>
Vector as(Vec3 v) {
  if constexpr (std::is_same_v<Vector, Vec2>) {
    return {v.x, v.y};
  } else {
    return v;
  }
}

/// A pose, as the map from a body's frame to the world.
struct Frame {
  [[nodiscard]] Vec3 turned(Vec3 v) const {
    return is_turned ? v.x * axes[0] + v.y * axes[1] + v.z * axes[2] : v;
  }
  [[nodiscard]] Vec3 turned_back(Vec3 v) const {
    return is_turned ? Vec3{dot(v, axes[0]), dot(v, axes[1]), dot(v, axes[2])} : v;
  }
  [[nodiscard]] Vec3 to_world(Vec3 point) const { return origin + turned(point); }
  [[nodiscard]] Vec3 to_body(Vec3 point) const { return turned_back(point - origin); }
  /// The half-extents of the box around a box that is turned.
  [[nodiscard]] Vec3 turned_extents(Vec3 half) const {
    return is_turned ? half.x * absolute(axes[0]) + half.y * absolute(axes[1]) + half.z * absolute(axes[2])
                     : half;
  }
  /// A path in the body's frame that holds a path in the world, with `margin` to spare. The margin need not
  /// cover the rounding of this step.
  [[nodiscard]] SweptBox to_body(const SweptBox& path, double margin) const;
  /// At least the error of mapping the points of a path to the body's frame.
  [[nodiscard]] double error_of(const SweptBox& path) const {
    return roundoff * (is_turned ? 160 : 16) * SweptBox{path.from - origin, path.move, path.half}.size();
  }

  Vec3 origin{};
  bool is_turned = false;
  std::array<Vec3, 3> axes{};  ///< The body's axes in the world. They are set only if it is turned.
};

/// A motion. One in the plane turns about the z axis.
struct Path {
  Path() = default;
  explicit Path(const Motion& motion);
  explicit Path(const space::Motion& motion);

  [[nodiscard]] bool spins() const { return spin != Vec3{}; }
  [[nodiscard]] bool is_straight() const { return is_plain_ || (!spins() && acceleration == Vec3{}); }
  [[nodiscard]] bool stands_still() const { return is_straight() && velocity == Vec3{}; }

  /// Of the centre of rotation.
  [[nodiscard]] Vec3 position_at(double t) const {
    return position + velocity * t + acceleration * (t * t / 2);
  }
  [[nodiscard]] Vec3 velocity_at(double t) const { return velocity + acceleration * t; }
  /// The velocity of the body's point that is at `point` at that time.
  [[nodiscard]] Vec3 velocity_at(double t, Vec3 point) const {
    return velocity_at(t) + cross(spin, point - position_at(t));
  }
  [[nodiscard]] Frame frame_at(double t) const {
    return is_plain_ ? Frame{position + t * velocity} : general_frame_at(t);
  }

  /// At least how far a point of the shape, placed by `frame_at` or by `pose_at` up to the time `far`, is
  /// from its exact place. It is also the width of a seam: bodies within that of each other count as
  /// abutting.
  [[nodiscard]] double error(const PieceSet& shape, double far) const;
  /// Holds the shape throughout the window, with its `error` to spare. @pre It has no half-space.
  [[nodiscard]] SweptBox swept_box(const PieceSet& shape, Interval window) const;

  Vec3 position;
  Vec3 velocity;
  Vec3 acceleration;
  Vec3 spin;
  Vec3 centre;
  space::Quaternion orientation;
  /// In the plane, the size of the angle at t = 0, in proportion to which later angles are rounded.
  double angle = 0;

 private:
  [[nodiscard]] bool has_only_a_velocity() const;
  [[nodiscard]] Frame general_frame_at(double t) const;
  [[nodiscard]] SweptBox general_swept_box(const PieceSet& shape, Interval window) const;

  /// Whether it has only a position and a velocity, as most have.
  bool is_plain_ = true;
};

inline SweptBox Frame::to_body(const SweptBox& path, double margin) const {
  const Vec3 half = is_turned ? Vec3{dot(path.half, absolute(axes[0])), dot(path.half, absolute(axes[1])),
                                     dot(path.half, absolute(axes[2]))}
                              : path.half;
  return {to_body(path.from), turned_back(path.move), half + all_axes(margin + error_of(path))};
}

// These are the terms of `pose_error` in space, which also bound those in the plane: 8u of the position's
// terms, 128u of the arm, and 8u of the arm times the angle. The rest covers the second normalisation of the
// quaternion, the sums that place a box, and the rounding of the box itself.
inline double Path::error(const PieceSet& shape, double far) const {
  if (is_plain_)
    return 16 * roundoff *
               (taxicab(position) + taxicab(velocity) * far + 12 * (shape.reach + shape.rounding)) +
           underflow_pad;
  const double travel = taxicab(position) + (taxicab(velocity) + taxicab(acceleration) * far) * far;
  const double arm = shape.reach + shape.rounding + taxicab(centre);
  const double turn = spins() ? angle + taxicab(spin) * far : 0;
  return 16 * roundoff * (travel + arm * (12 + turn)) + taxicab(acceleration) * DBL_MIN + underflow_pad;
}

inline SweptBox Path::swept_box(const PieceSet& shape, Interval window) const {
  const double duration = window.hi - window.lo;
  if (is_plain_) {
    const double spare = shape.rounding + 2 * error(shape, magnitude(window));
    return {position + window.lo * velocity + shape.core_box.centre(), duration * velocity,
            shape.core_box.half() + all_axes(spare)};
  }
  return general_swept_box(shape, window);
}

}  // namespace osculate::detail::scene
