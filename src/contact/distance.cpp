#include "contact/proximity.hpp"
#include "contact/way_out.hpp"
#include "numeric/environment.hpp"
#include "numeric/rounding.hpp"

#include <osculate/distance.hpp>

namespace osculate {

GapSample gap_at(const Body& a, const Body& b, double t, int order) {
  const detail::DefaultEnvironment environment;
  using namespace detail;
  if (order < 0 || order > 100) throw Error("the order of a derivative must be from 0 to 100");
  check_query(a, b, {.window = {t, t}});
  BudgetMeter budget;
  Scene scene(a, b, {t, 0}, 0, budget);
  const Passage passage = scene.passage({0, 0});
  const std::vector<PairGap> nearest = nearest_pairs(scene, passage, infinity);
  Probe probe = nearest.front().nearest;
  Interval value = nearest.front().value;
  Vec2 normal = world_normal(scene, probe, passage);
  if (value.lo <= 0 && has_several_pieces(scene)) {
    const WayOut way = find_way_out(scene, 0, way_out_bits);
    if (way.kind != WayOut::Kind::none && !way.is_free()) {
      probe = way.first.value_or(probe);
      value = {-way.move.most.enclosure().hi, -way.move.least.enclosure().lo};
      normal = world_heading(way, passage);
    }
  }
  const std::array<Feature, 2> features = scene.features(probe, passage);
  return {value, normal, features[0], features[1], scene.gap(probe).derivatives(order, 0)};
}

}  // namespace osculate
