#include "ccd/rigid2d/slop/slop_report.hpp"

#include "ccd/rigid2d/classify/body_touch.hpp"
#include "ccd/rigid2d/classify/report.hpp"
#include "ccd/rigid2d/gap/proximity.hpp"
#include "numeric/rounding.hpp"
#include "roots/exact/exp_poly_roots.hpp"

namespace osculate::detail {
namespace {

/// If one pair of features sets the depth, the bodies' gap is that pair's gap, and so has the same order.
void set_leading_term(BodyPair& bodies, FeaturePair feature_pair, Interval bracket, Touch& touch) {
  if (feature_pair.kind == FeaturePair::Kind::corners &&
      bodies.clearance(bodies.pieces(feature_pair)).sign <= 0)
    return;
  const FeatureGap gap = bodies.gap(feature_pair);
  if (gap.function()->range(1, bracket).hi < 0 || gap.function()->is_zero()) return;
  for (Instant& root : find_roots(gap.function(), bracket, bodies.budget())) {
    const TaylorTerm term = gap.leading_term(root, bodies.budget());
    if (term.sign >= 0) continue;
    touch.order = term.order;
    return;
  }
}

/// Describes the deepest pair of pieces, for a search that found no minimum translation to describe.
void describe_deepest_pair(const BodyPair& bodies, const Dyadic& u, Touch& touch) {
  const MotionBounds motion_bounds = bodies.motion_bounds(u.enclosure());
  const FeaturePair feature_pair = nearest_pairs(bodies, motion_bounds, infinity).front().nearest;
  const std::array<Feature, 2> features = bodies.features(feature_pair, motion_bounds);
  touch.point = motion_bounds.world_position(1 - feature_pair.owner, bodies.vertex(feature_pair));
  touch.normal = world_normal(bodies, feature_pair, motion_bounds);
  touch.features =
      feature_pair.kind == FeaturePair::Kind::corners ? Features::vertex_vertex : Features::vertex_edge;
  touch.contacts = Contacts(Contact{touch.point, touch.normal, features[0], features[1]});
}

bool describe_freed(const BodyPair& bodies, const DepthSample& sample, int bits, Touch& touch) {
  if (sample.way.kind != MinimumTranslation::Kind::shortest) return false;
  const PreciseMove& move = sample.way.move;
  // Each body takes half of the translation. The contacts are then halfway between the surfaces, and their
  // speeds do not depend on which body is `a`.
  const Complex half = Dyadic(0.5) * move.middle;
  const Shift shared{.fixed = {half, in_frame(1, bodies, sample.time, half, bits)}};
  Placement freed(bodies, sample.time, shared, move.error + move.most.scaled(-bits), bits);
  std::vector<PairTouch> touches = freed.touch().touches;
  // Beside a very sharp corner, two pieces can be within the error of each other although no vertex is that
  // near to a face. Such a pair has no contact point.
  std::erase_if(touches,
                [&](const PairTouch& pair) { return locations_of(freed.now(), pair, Side::at).empty(); });
  if (touches.empty()) return false;
  report_contacts(freed.now(), touches, touch);
  return true;
}

}  // namespace

void describe_slop_hit(BodyPair& bodies, const DepthSample& sample, Interval bracket, int bits,
                       Touch& touch) {
  touch.before = State::apart;
  touch.after = State::penetrating;
  touch.transition = Transition::entering;
  if (!describe_freed(bodies, sample, bits, touch)) describe_deepest_pair(bodies, sample.time, touch);
  touch.order = 1;
  touch.sign = -1;
  if (sample.way.first && !sample.way.second) set_leading_term(bodies, *sample.way.first, bracket, touch);
}

}  // namespace osculate::detail
