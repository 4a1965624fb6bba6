// The public `gap_at`: the signed distance of two bodies in space at one instant.

#include "ccd/rigid3d/classify/contact_classifier.hpp"
#include "ccd/rigid3d/depth/depth.hpp"
#include "ccd/rigid3d/depth/pair_gap.hpp"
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

space::Feature feature_of(const PairGap& nearest, const Pieces& pieces, int body) {
  const Polytope& piece = *pieces[body];
  if (!nearest.axis) return piece.dimension == 0 ? piece.vertex_feature(0) : piece.edge_feature(0);
  const Axis& axis = *nearest.axis;
  if (body != axis.owner)
    return axis.kind == Axis::Kind::edge_edge ? piece.edge_feature(axis.other)
                                              : piece.vertex_feature(axis.other);
  if (axis.kind == Axis::Kind::face_vertex) return piece.face_feature(axis.own);
  return axis.kind == Axis::Kind::vertex_vertex ? piece.vertex_feature(axis.own)
                                                : piece.edge_feature(axis.own);
}

}  // namespace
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
  GapSample sample{least.gap.in_doubles(), least.normal, rigid3d::feature_of(least, pieces, 0),
                   rigid3d::feature_of(least, pieces, 1)};
  const bool has_solid_mesh = bodies.shape(0).has_solid_mesh() || bodies.shape(1).has_solid_mesh();
  if ((sample.value.lo <= 0 || has_solid_mesh) &&
      bodies.shape(0).piece_count() + bodies.shape(1).piece_count() > 2 &&
      rigid3d::ContactClassifier(bodies, instant).state(Side::at) == State::penetrating) {
    const rigid3d::Move move = separating_move(bodies, 0);
    sample.value = {std::min(sample.value.lo, -move.length), std::min(sample.value.hi, 0.0)};
    sample.normal = move.direction;
  }
  return sample;
}
