// The signed distance of two bodies in space at one instant: the public `gap_at`, and a quick estimate.

#include "ccd/rigid3d/query/distance.hpp"

#include "ccd/rigid3d/classify/contact_classifier.hpp"
#include "ccd/rigid3d/depth/depth.hpp"
#include "ccd/rigid3d/depth/pair_gap.hpp"
#include "ccd/rigid3d/gap/axis_features.hpp"
#include "ccd/rigid3d/gap/near_pairs.hpp"
#include "ccd/rigid3d/gap/separation.hpp"
#include "core/environment.hpp"

#include <osculate/space.hpp>

namespace osculate::detail::rigid3d {
namespace {

/// The least gap of all pairs of pieces. A pair is measured only if a lower bound does not rule it out.
PairGap least_gap(Snapshot& now) {
  BodyPair& bodies = now.bodies();
  std::optional<PairGap> least;
  double reach = infinity;
  all_near_pairs(bodies, now.motion_bounds(), reach, [&](PiecePair pair) {
    const Pieces pieces = bodies.pieces(pair);
    const Interval gap = Separation(pieces, now.motion_bounds(), bodies.budget()).gap();
    if (below(gap.lo - above(pieces[0]->radius + pieces[1]->radius)) >= reach) return true;
    PairGap next = gap_of_pair(now, pair, 0);
    const Dyadic lowest = least ? std::min(least->gap.lo, next.gap.lo) : next.gap.lo;
    if (!least || next.gap.hi < least->gap.hi) least = std::move(next);
    least->gap.lo = lowest;
    reach = least->gap.in_doubles().lo;
    return true;
  });
  return least.value();
}

space::Feature nearest_feature(const PairGap& nearest, const Pieces& pieces, int body) {
  if (nearest.axis) return feature_of(*nearest.axis, pieces, body);
  return pieces[body]->dimension == 0 ? pieces[body]->vertex_feature(0) : pieces[body]->edge_feature(0);
}

}  // namespace

double estimate_gap(const space::Body& a, const space::Body& b, double t) {
  const DefaultEnvironment environment;
  const Settings settings{.window = {t, t}};
  check_query(a, b, settings);
  BudgetMeter budget;
  BodyPair bodies(a, b, settings, budget);
  const MotionBounds now = bodies.motion_bounds({0, 0});
  double least = infinity;
  double reach = infinity;
  all_near_pairs(bodies, now, reach, [&](PiecePair pair) {
    const Pieces pieces = bodies.pieces(pair);
    least = std::min(least, Separation(pieces, now, budget).gap().lo - pieces[0]->radius - pieces[1]->radius);
    // Parallel meshes have many pairs at the same distance, and this leaves them out.
    reach = least - least / 1024;
    return least > 0;
  });
  if (least <= 0 || !bodies.has_solid_mesh()) return least;
  Instant instant(0);
  return ContactClassifier(bodies, instant).state(Side::at) == State::apart ? least : 0;
}

}  // namespace osculate::detail::rigid3d

osculate::space::GapSample osculate::space::gap_at(const Body& a, const Body& b, double t) {
  using namespace detail;
  const DefaultEnvironment environment;
  const Settings settings{.window = {t, t}};
  rigid3d::check_query(a, b, settings);
  BudgetMeter budget;
  rigid3d::BodyPair bodies(a, b, settings, budget);
  Instant instant(0);
  rigid3d::Snapshot now(bodies, instant);
  const Precision precision(first_bits, budget);
  const rigid3d::PairGap least = rigid3d::least_gap(now);
  const rigid3d::Pieces pieces = bodies.pieces(least.pair);
  GapSample sample{least.gap.in_doubles(), least.normal, rigid3d::nearest_feature(least, pieces, 0),
                   rigid3d::nearest_feature(least, pieces, 1)};
  if ((sample.value.lo <= 0 || bodies.has_solid_mesh()) && !bodies.is_one_pair_of_pieces() &&
      rigid3d::ContactClassifier(bodies, instant).state(Side::at) == State::penetrating) {
    const rigid3d::Move move = separating_move(bodies, 0);
    sample.value = {std::min(sample.value.lo, -move.length), std::min(sample.value.hi, 0.0)};
    sample.normal = move.direction;
  }
  return sample;
}
