#include "ccd/rigid2d/depth/piece_depth.hpp"

#include "ccd/rigid2d/classify/pair_touch.hpp"
#include "ccd/rigid2d/gap/proximity.hpp"
#include "ccd/rigid2d/gap/separating_faces.hpp"
#include "numeric/rounding.hpp"

namespace osculate::detail {
namespace {

struct Measured {
  Dyadic gap;
  FeaturePair feature_pair;
};

/// The gap of two pieces, as a maximum over their axes. Doubles first rule out the axes that cannot attain
/// it. A maximum errs by no more than its worst member, and `error` is raised to that.
Measured measure_precisely(Snapshot& now, const PairGap& rough, const Dyadic& u, int bits, Dyadic& error) {
  BodyPair& bodies = now.bodies();
  const auto measure = [&](FeaturePair feature_pair) {
    bodies.budget().spend_precise(bits);
    Ball gap = bodies.gap(feature_pair).precise(u, bits);
    error = std::max(error, gap.radius);
    return Measured{std::move(gap.middle), feature_pair};
  };
  std::optional<Measured> best;
  const auto consider = [&best](Measured axis) {
    if (!best || axis.gap > best->gap) best = std::move(axis);
  };
  const std::vector<FaceGap> faces = best_faces(bodies, rough.pair, now.motion_bounds(), infinity).value();
  for (const FaceGap& face : faces) {
    std::optional<Measured> lowest;
    for_each_vertex(
        bodies.piece(rough.pair, 1 - face.feature_pair.owner), face.lowest, [&](std::uint32_t vertex) {
          Measured height =
              measure({face.feature_pair.kind, face.feature_pair.owner, face.feature_pair.face, vertex});
          if (!lowest || height.gap < lowest->gap) lowest = std::move(height);
        });
    consider(*lowest);
  }
  if (bodies.clearance(rough.pair).sign > 0) {
    // Corners that coincide face each other however deep the pieces are, so only corners that are apart
    // count.
    const Dyadic coincident = -bodies.exact_clearance(rough.pair);
    for (const FeaturePair corners : nearest_corners(bodies, rough.pair, faces)) {
      if (!are_facing(now, corners, Side::at)) continue;
      if (Measured distance = measure(corners); !best || distance.gap > coincident)
        consider(std::move(distance));
    }
  }
  return best ? *best : measure(rough.nearest);
}

}  // namespace

Depth depth_at(BodyPair& bodies, const Dyadic& u, int bits) {
  Instant instant(u);
  Snapshot now(bodies, instant);
  Dyadic error;
  std::optional<Measured> deepest;
  for (const PairGap& rough : nearest_pairs(bodies, now.motion_bounds(), infinity)) {
    Measured pair = measure_precisely(now, rough, u, bits, error);
    const bool on_outline = deepest && pair.gap == deepest->gap && bodies.face(deepest->feature_pair).seam;
    if (!deepest || pair.gap < deepest->gap || on_outline) deepest = std::move(pair);
  }
  return {{std::max(Dyadic(), -deepest->gap), error},
          world_normal(bodies, deepest->feature_pair, now.motion_bounds())};
}

}  // namespace osculate::detail
