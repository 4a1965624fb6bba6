#pragma once

// The exact side of a plane on which a point lies.

#include "ccd/rigid3d/shape/vectors.hpp"

#include <optional>

namespace osculate::detail::rigid3d {

/// The normal of the triangle `a b c`, on the side from which it is seen to run anticlockwise.
[[nodiscard]] inline ExactVector exact_normal(Vec3 a, Vec3 b, Vec3 c) {
  const ExactVector origin = exact(a);
  return cross(exact(b) - origin, exact(c) - origin);
}

/// The plane through three points, made ready for many orientation tests. Each test tries doubles first, and
/// falls back on exact arithmetic.
class OrientedPlane {
 public:
  /// No coordinate may be larger than this. It is above `limits::magnitude`, and no determinant overflows.
  static constexpr double largest = 0x1p334;

  OrientedPlane(Vec3 a, Vec3 b, Vec3 c);

  /// 1 if `point` sees the three points run anticlockwise, and -1 if clockwise. 0 if all four are coplanar.
  [[nodiscard]] int side_of(Vec3 point);

 private:
  [[nodiscard]] int exact_side_of(Vec3 point);

  std::array<Vec3, 3> points_;
  Vec3 normal_;
  Vec3 sizes_;  ///< For each coordinate of `normal_`, the sum of the sizes of its two products.
  std::optional<ExactVector> exact_normal_;
};

}  // namespace osculate::detail::rigid3d
