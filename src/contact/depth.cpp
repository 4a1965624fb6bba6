#include "contact/depth.hpp"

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
    return true;
  };
  for_each_face(scene, rough.pair, [&](Probe probe) {
    const Piece& other = scene.piece(rough.pair, 1 - probe.owner);
    std::optional<Measured> lowest;
    bool may_attain = true;
    for_each_vertex(other, scene.lowest_under(probe.owner, probe.face, other, now.passage()),
                    [&](std::uint32_t vertex) {
                      probe.vertex = vertex;
                      may_attain = may_attain && scene.estimate(probe, now.passage()).hi >= rough.value.lo;
                      if (!may_attain) return;
                      Measured height = measure(probe);
                      if (!lowest || height.gap < lowest->gap) lowest = std::move(height);
                    });
    return !may_attain || consider(*lowest);
  });
  // Corners that coincide face each other however deep the pieces are, so only those apart count.
  if (scene.clearance(rough.pair).sign > 0) {
    const Dyadic coincident = -scene.exact_clearance(rough.pair);
    for_each_facing_corners(now, rough.pair, rough.value.lo, [&](Probe corners) {
      Measured distance = measure(corners);
      return (best && distance.gap <= coincident) || consider(std::move(distance));
    });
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
