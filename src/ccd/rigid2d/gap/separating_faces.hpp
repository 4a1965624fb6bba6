#pragma once

// The separating-axis test for two convex pieces, in doubles. It narrows down which faces need an exact test.

#include "ccd/rigid2d/gap/body_pair.hpp"

#include <optional>
#include <vector>

namespace osculate::detail {

/// The gap across one face: the height above it of the other piece's lowest vertex, less the clearance.
struct FaceGap {
  FeaturePair feature_pair;
  VertexRun lowest;  ///< Holds every vertex that may be the lowest.
  double gap;        ///< Accurate to within `MotionBounds::slack`.
};

/// The faces of two pieces that may separate them best at an instant, and those whose gap is up to `margin`
/// less, sorted with the best first. Returns `nullopt` if some face is proved to have a gap above `limit`.
/// The time is logarithmic in the size of a large piece.
[[nodiscard]] std::optional<std::vector<FaceGap>> best_faces(const BodyPair& bodies, PiecePair pair,
                                                             const MotionBounds& motion_bounds, double limit,
                                                             double margin = 0);

/// Some pairs of corners, which include the two nearest points of the pieces if those are corners. The
/// nearest point of the pieces' Minkowski difference is on its best face, so only the ends of the best faces
/// are needed.
[[nodiscard]] std::vector<FeaturePair> nearest_corners(const BodyPair& bodies, PiecePair pair,
                                                       std::span<const FaceGap> best);

}  // namespace osculate::detail
