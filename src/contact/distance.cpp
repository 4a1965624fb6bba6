#include "contact/proximity.hpp"
#include "numeric/environment.hpp"
#include "numeric/rounding.hpp"

#include <osculate/distance.hpp>

namespace osculate {

GapSample gap_at(const Body& a, const Body& b, double t, int order) {
  const detail::DefaultEnvironment environment;
  using namespace detail;
  if (order < 0 || order > 100) throw Error("the order of a derivative must be from 0 to 100");
  check_query(a, b, {.window = {t, t}});
  Budget budget;
  Scene scene(a, b, {t, 0}, 0, budget);
  const Passage passage = scene.passage({0, 0});
  const std::vector<PairGap> nearest = nearest_pairs(scene, passage, infinity);
  const Probe probe = nearest.front().nearest;

  const Feature vertex = scene.vertex_feature(1 - probe.owner, probe.vertex);
  const Feature own =
      probe.kind == Probe::Kind::corners
          ? scene.vertex_feature(probe.owner, probe.face)
          : scene.edge_feature(probe.owner, probe.face, passage.position(probe.owner, scene.vertex(probe)));
  return {nearest.front().value, world_normal(scene, probe, passage), probe.owner == 0 ? own : vertex,
          probe.owner == 0 ? vertex : own, scene.gap(probe).derivatives(order, 0)};
}

}  // namespace osculate
