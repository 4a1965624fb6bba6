#pragma once

#include <osculate/contact.hpp>
#include <osculate/motion.hpp>

#include <vector>

namespace osculate {

/// The gap of two bodies at one instant.
struct GapSample {
  /// Contains the signed distance, less the radii. Inside, that is minus the length of the shortest move that
  /// frees the whole bodies, as for `Impact::depth`.
  Interval value;
  /// The way for `b` to move that widens the gap fastest, in the world.
  Vec2 normal;
  /// The nearest features; where several are equally near to within rounding, one pair of them. Inside,
  /// features that touch after that move. If it ends in a wedge, their own gap is not the bodies'.
  Feature a;
  Feature b;
  /// `derivatives[k]` contains the k-th derivative in time of those features' gap, from its closed form.
  /// Two vertices that coincide have no derivatives, and give unbounded intervals.
  std::vector<Interval> derivatives;
};

/// The gap of any two bodies (segment and point, polygon and point, polygon and polygon, …) at time `t`,
/// with its derivatives from order 0 to `order`.
///
/// @throws Error for bodies that a query would refuse, or unless `0 <= order <= 100`.
[[nodiscard]] GapSample gap_at(const Body& a, const Body& b, double t, int order = 0);

}  // namespace osculate
