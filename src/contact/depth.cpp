#include "contact/depth.hpp"

#include "contact/best_faces.hpp"
#include "contact/pair_touch.hpp"
#include "contact/proximity.hpp"
#include "numeric/rounding.hpp"

namespace osculate::detail {
namespace {

struct Measured {
  Dyadic gap;
  Probe probe;
};

/// The gap as a maximum over axes. Doubles rule out all but those that may attain it. It errs by
/// no more than its worst member, and raises `error` to that.
Measured measure_precisely(Snapshot& now, const PairGap& rough, const Dyadic& u, int bits, Dyadic& error) {
  Scene& scene = now.scene();
  const auto measure = [&](Probe probe) {
    scene.budget().spend_precise(bits);
    Ball gap = scene.gap(probe).precise(u, bits);
    error = std::max(error, gap.radius);
    return Measured{std::move(gap.middle), probe};
  };
  std::optional<Measured> best;
  const auto consider = [&best](Measured axis) {
    if (!best || axis.gap > best->gap) best = std::move(axis);
  };
  const std::vector<FaceGap> faces = best_faces(scene, rough.pair, now.passage(), infinity).value();
  for (const FaceGap& face : faces) {
    std::optional<Measured> lowest;
    for_each_vertex(scene.piece(rough.pair, 1 - face.probe.owner), face.lowest, [&](std::uint32_t vertex) {
      Measured height = measure({face.probe.kind, face.probe.owner, face.probe.face, vertex});
      if (!lowest || height.gap < lowest->gap) lowest = std::move(height);
    });
    consider(*lowest);
  }
  if (scene.clearance(rough.pair).sign > 0) {
    // Corners that coincide face each other however deep the pieces are, so only those apart count.
    const Dyadic coincident = -scene.exact_clearance(rough.pair);
    for (const Probe corners : nearest_corners(scene, rough.pair, faces)) {
      if (!are_facing(now, corners, Side::at)) continue;
      if (Measured distance = measure(corners); !best || distance.gap > coincident)
        consider(std::move(distance));
    }
  }
  return best ? *best : measure(rough.nearest);
}

}  // namespace

Depth depth_at(Scene& scene, const Dyadic& u, int bits) {
  Instant instant(u);
  Snapshot now(scene, instant);
  Dyadic error;
  std::optional<Measured> deepest;
  for (const PairGap& rough : nearest_pairs(scene, now.passage(), infinity)) {
    Measured pair = measure_precisely(now, rough, u, bits, error);
    const bool on_outline = deepest && pair.gap == deepest->gap && scene.face(deepest->probe).seam;
    if (!deepest || pair.gap < deepest->gap || on_outline) deepest = std::move(pair);
  }
  return {{std::max(Dyadic(), -deepest->gap), error}, world_normal(scene, deepest->probe, now.passage())};
}

}  // namespace osculate::detail
