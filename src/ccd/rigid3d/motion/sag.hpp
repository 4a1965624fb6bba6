#pragma once

// How far the gap along a turning axis can sag below its values at the two ends of a span.

#include "ccd/rigid3d/motion/motion_bounds.hpp"

#include <span>

namespace osculate::detail::rigid3d {

/// The points `anchor + (point - base)` of a body's frame. Small shapes far from its origin lose nothing in
/// this form.
struct PointSet {
  Vec3 anchor;
  Vec3 base;
  std::span<const Vec3> points;
  double size = 0;  ///< At least the distance of each from the anchor.
};

/// An axis is given as a unit vector in the world at each of two instants. Between them it moves linearly in
/// the frame of the `owner`. Returns at least how far the height along it, of any of the other body's
/// `points` over any point of the owner, falls below its chord.
[[nodiscard]] double most_sag(const RelativeMotion& motion,
                              const std::array<const MotionBounds*, 2>& instants,
                              const std::array<Vec3, 2>& axes, int owner, const PointSet& points);

}  // namespace osculate::detail::rigid3d
