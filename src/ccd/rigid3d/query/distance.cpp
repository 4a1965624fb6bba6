// The public `gap_at`: the signed distance of two bodies in space at one instant.

#include "ccd/rigid3d/classify/contact_classifier.hpp"
#include "ccd/rigid3d/depth/depth.hpp"
#include "ccd/rigid3d/depth/pair_gap.hpp"
#include "ccd/rigid3d/gap/separation.hpp"
#include "core/environment.hpp"

#include <osculate/space.hpp>

namespace osculate::detail::rigid3d {
namespace {

/// The least gap of all pairs of pieces. Pairs are tried in the order of a lower bound, until none can be
/// less.
PairGap least_gap(Snapshot& now) {
  BodyPair& bodies = now.bodies();
  std::vector<std::pair<double, PiecePair>> pairs;
  for (const Polytope& a : bodies.shape(0).pieces()) {
    for (const Polytope& b : bodies.shape(1).pieces()) {
      const Interval gap = Separation({&a, &b}, now.motion_bounds(), bodies.budget()).gap();
      pairs.push_back({below(gap.lo - above(a.radius + b.radius)), {a.part, b.part}});
    }
    bodies.budget().hold(BudgetMeter::Store::results, 2 * sizeof(pairs[0]) * pairs.size());
  }
  std::ranges::sort(pairs);
  PairGap least = gap_of_pair(now, pairs[0].second, 0);
  for (std::size_t i = 1; i < pairs.size() && pairs[i].first < least.gap.in_doubles().lo; ++i) {
    PairGap next = gap_of_pair(now, pairs[i].second, 0);
    const Dyadic lowest = std::min(least.gap.lo, next.gap.lo);
    if (next.gap.hi < least.gap.hi) least = std::move(next);
    least.gap.lo = lowest;
  }
  return least;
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
  if (sample.value.lo <= 0 && a.shape.parts().size() + b.shape.parts().size() > 2 &&
      rigid3d::ContactClassifier(bodies, instant).state(Side::at) == State::penetrating) {
    const rigid3d::Move move = separating_move(bodies, 0);
    sample.value.lo = std::min(sample.value.lo, -move.length);
    sample.normal = move.direction;
  }
  return sample;
}
