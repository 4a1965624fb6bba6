#pragma once

// Finds which pieces of two bodies are near each other, and how near. It traverses their bounding volume
// hierarchies in doubles, with proved error bounds.

#include "ccd/rigid2d/gap/body_pair.hpp"

#include <functional>
#include <vector>

namespace osculate::detail {

/// A lower bound on the signed distance between the contents of two nodes throughout a span, not counting the
/// radii. `a` belongs to body 0 and `b` to body 1.
[[nodiscard]] double least_distance(const Node& a, const Node& b, const MotionBounds& motion_bounds);

/// The distance of a point from a segment, to within rounding.
[[nodiscard]] double distance_to(Arrow segment, Vec2 point);

/// The body in whose frame two nodes are compared: the one with the half-plane, or else with the longer node.
inline int owner_of(const Node& a, const Node& b) {
  return b.half_plane || (!a.half_plane && b.length > a.length) ? 1 : 0;
}

/// The body whose node should be split first.
/// @pre The nodes are not both leaves.
inline int larger_of(const Node& a, const Node& b) {
  return a.leaf || (!b.leaf && b.size() > a.size()) ? 1 : 0;
}

/// Calls `visit` for every pair of pieces whose gap may be at most `limit` during the span, nearer pairs
/// first. `visit` returns the limit for the rest of the search.
void for_each_near_pair(const BodyPair& bodies, const MotionBounds& motion_bounds, double limit,
                        const std::function<double(PiecePair)>& visit);

/// The gap of two pieces at an instant.
struct PairGap {
  PiecePair pair{};
  Interval value;
  FeaturePair nearest;  ///< The features that set the gap, of the kind `height` or `corners`.
};

/// The pairs that may have the least gap, sorted by their lower bounds. Gaps that are proved to be above
/// `limit` are left out.
[[nodiscard]] std::vector<PairGap> nearest_pairs(const BodyPair& bodies, const MotionBounds& motion_bounds,
                                                 double limit);

/// The unit normal of a pair of the kind `height` or `corners`, in the world and from body 0 to body 1.
/// Corners that coincide have no normal, so they get the direction from which they came or, with `leaving`,
/// the direction in which they part.
[[nodiscard]] Vec2 world_normal(const BodyPair& bodies, FeaturePair feature_pair,
                                const MotionBounds& motion_bounds, bool leaving = false);

}  // namespace osculate::detail
