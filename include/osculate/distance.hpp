#pragma once

// The signed distance between two bodies at one instant, and its derivatives in time.

#include <osculate/contact.hpp>
#include <osculate/motion.hpp>

#include <vector>

namespace osculate {

/// The gap of two bodies at one instant.
struct GapSample {
  /// Contains the signed distance, less the radii. For bodies that penetrate, the signed distance is minus
  /// the length of the shortest translation that separates the whole bodies, as for `Impact::depth`.
  Interval value;
  /// The direction, in the world, in which moving `b` widens the gap fastest.
  Vec2 normal;
  /// The nearest features. If several pairs are equally near to within rounding, these are one of them. For
  /// bodies that penetrate, they are features that touch after the shortest translation. If that translation
  /// ends in a wedge between several features, the gap of this pair differs from that of the bodies.
  Feature a;
  Feature b;
  /// `derivatives[k]` contains the k-th derivative in time of the gap between `a` and `b`, from its closed
  /// form. Two vertices that coincide have no derivatives, and give unbounded intervals.
  std::vector<Interval> derivatives;
};

/// The gap of any two bodies (segment and point, polygon and point, polygon and polygon, …) at time `t`,
/// with its derivatives from order 0 to `order`.
///
/// @throws Error for bodies that a query would refuse, or unless `0 <= order <= 100`.
[[nodiscard]] GapSample gap_at(const Body& a, const Body& b, double t, int order = 0);

}  // namespace osculate
