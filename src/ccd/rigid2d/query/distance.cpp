// The public `gap_at`: the signed distance of two bodies at one instant.

#include "ccd/rigid2d/depth/minimum_translation.hpp"
#include "ccd/rigid2d/gap/proximity.hpp"
#include "core/environment.hpp"
#include "numeric/rounding.hpp"

#include <osculate/distance.hpp>

namespace osculate {

GapSample gap_at(const Body& a, const Body& b, double t, int order) {
  const detail::DefaultEnvironment environment;
  using namespace detail;
  if (order < 0 || order > 100) throw Error("the order of a derivative must be from 0 to 100");
  check_query(a, b, {.window = {t, t}});
  BudgetMeter budget;
  BodyPair bodies(a, b, {t, 0}, 0, budget);
  const MotionBounds motion_bounds = bodies.motion_bounds({0, 0});
  const std::vector<PairGap> nearest = nearest_pairs(bodies, motion_bounds, infinity);
  FeaturePair feature_pair = nearest.front().nearest;
  Interval value = nearest.front().value;
  Vec2 normal = world_normal(bodies, feature_pair, motion_bounds);
  if (value.lo <= 0 && has_several_pieces(bodies)) {
    const MinimumTranslation translation = find_minimum_translation(bodies, 0, translation_bits);
    if (translation.kind != MinimumTranslation::Kind::none && !translation.is_free()) {
      feature_pair = translation.first.value_or(feature_pair);
      value = {-translation.move.most.enclosure().hi, -translation.move.least.enclosure().lo};
      normal = world_direction_of(translation, motion_bounds);
    }
  }
  const std::array<Feature, 2> features = bodies.features(feature_pair, motion_bounds);
  return {value, normal, features[0], features[1], bodies.gap(feature_pair).derivatives(order, 0)};
}

}  // namespace osculate
