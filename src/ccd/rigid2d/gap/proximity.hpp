#pragma once

// Which pieces are near each other, and how near: hierarchies and distances in doubles, with proved bounds.

#include "ccd/rigid2d/gap/body_pair.hpp"

#include <functional>
#include <vector>

namespace osculate::detail {

/// At most the signed distance between what two nodes bound, throughout the passage, radii not counted.
/// `a` is of body 0 and `b` of body 1.
[[nodiscard]] double least_distance(const Node& a, const Node& b, const MotionBounds& motion_bounds);

/// About the distance of a point from a segment.
[[nodiscard]] double distance_to(Arrow segment, Vec2 point);

/// The body in whose frame two nodes are compared: that of the half-plane, or of the longer.
inline int owner_of(const Node& a, const Node& b) {
  return b.half_plane || (!a.half_plane && b.length > a.length) ? 1 : 0;
}

/// The body whose node should be split first. @pre They are not both leaves.
inline int larger_of(const Node& a, const Node& b) {
  return a.leaf || (!b.leaf && b.size() > a.size()) ? 1 : 0;
}

/// Calls `visit` for every pair of pieces whose gap may be at most `limit` during the passage, the nearer
/// pairs first. It returns the limit for the rest of the search.
void for_each_near_pair(const BodyPair& bodies, const MotionBounds& motion_bounds, double limit,
                        const std::function<double(PiecePair)>& visit);

/// The gap of two pieces at an instant.
struct PairGap {
  PiecePair pair{};
  Interval value;
  FeaturePair nearest;  ///< The features that set it: a height or two corners.
};

/// The pairs that may have the least gap, those likeliest to first. Gaps proved above `limit` are left out.
[[nodiscard]] std::vector<PairGap> nearest_pairs(const BodyPair& bodies, const MotionBounds& motion_bounds,
                                                 double limit);

/// The unit vector, in the world and from body 0 to body 1, along which a height or two corners are measured.
/// Corners that coincide face the way from which they came, or that in which they are `leaving`.
[[nodiscard]] Vec2 world_normal(const BodyPair& bodies, FeaturePair feature_pair,
                                const MotionBounds& motion_bounds, bool leaving = false);

}  // namespace osculate::detail
