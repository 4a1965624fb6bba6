#pragma once

#include <osculate/vec2.hpp>
#include <osculate/vec3.hpp>

#include <algorithm>
#include <cmath>

namespace osculate::detail::device {

/// A box in a shape's own frame that holds its vertices, to within a rounding of their coordinates. A shape
/// in the plane lies in z = 0.
struct ShapeBox {
  Vec3 middle;
  Vec3 half;      ///< Half of each side.
  double radius;  ///< The largest of a part. It is infinite for a half-plane or a half-space.
};

constexpr Vec3 in_space(Vec2 v) { return {v.x, v.y, 0}; }
constexpr Vec3 in_space(Vec3 v) { return v; }

/// `is_unbounded` says whether a part is a half-plane or a half-space.
template <class Parts, class Test>
ShapeBox box_of(const Parts& parts, Test is_unbounded) {
  Vec3 lo{HUGE_VAL, HUGE_VAL, HUGE_VAL};
  Vec3 hi = -lo;
  double radius = 0;
  for (const auto& part : parts) {
    if (is_unbounded(part)) return {{}, {}, HUGE_VAL};
    radius = std::max(radius, part.radius);
    for (const auto vertex : part.vertices) {
      const Vec3 v = in_space(vertex);
      lo = {std::min(lo.x, v.x), std::min(lo.y, v.y), std::min(lo.z, v.z)};
      hi = {std::max(hi.x, v.x), std::max(hi.y, v.y), std::max(hi.z, v.z)};
    }
  }
  return {0.5 * (lo + hi), 0.5 * (hi - lo), radius};
}

}  // namespace osculate::detail::device
