#pragma once

#include "ccd/rigid2d/gap/body_pair.hpp"

#include <optional>
#include <vector>

namespace osculate::detail {

/// A face, its lowest vertex of the other piece, and that vertex's height less the clearance, in doubles.
struct FaceGap {
  FeaturePair feature_pair;
  VertexRun lowest;  ///< Holds every vertex that may be the lowest.
  double gap;        ///< Within the passage's slack.
};

/// The faces of two pieces that may separate them best at an instant, and those up to `margin` worse, the
/// best first. Nothing if some face is proved to have a gap above `limit`. Logarithmic in a large piece.
[[nodiscard]] std::optional<std::vector<FaceGap>> best_faces(const BodyPair& bodies, PiecePair pair,
                                                             const MotionBounds& motion_bounds, double limit,
                                                             double margin = 0);

/// Pairs of corners that include the nearest two points of the pieces, if those are corners. The nearest
/// point of the pieces' Minkowski difference is on its best face, so these are the ends of the best faces.
[[nodiscard]] std::vector<FeaturePair> nearest_corners(const BodyPair& bodies, PiecePair pair,
                                                       std::span<const FaceGap> best);

}  // namespace osculate::detail
