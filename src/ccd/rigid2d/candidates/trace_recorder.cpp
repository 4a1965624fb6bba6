#include "ccd/rigid2d/candidates/trace_recorder.hpp"

#include "ccd/rigid2d/motion/kinematics.hpp"

namespace osculate::detail {
namespace {

SearchTrace new_search_trace(const BodyPair& bodies, FeaturePair feature_pair) {
  using Measure = SearchTrace::Measure;
  const Face& face = bodies.face(feature_pair);
  const bool corners = feature_pair.kind == FeaturePair::Kind::corners;
  SearchTrace log;
  log.a = corners ? bodies.vertex_feature(feature_pair.owner, feature_pair.face)
                  : bodies.edge_feature(feature_pair.owner, feature_pair.face, 0.5 * (face.from + face.to));
  log.b = bodies.vertex_feature(1 - feature_pair.owner, feature_pair.vertex);
  if (feature_pair.owner == 1) std::swap(log.a, log.b);
  log.measure = corners                                          ? Measure::squared_distance
                : feature_pair.kind == FeaturePair::Kind::height ? Measure::height
                                                                 : Measure::along_edge;
  return log;
}

}  // namespace

std::vector<Instant> traced_roots(TraceRecorder& recorder, BodyPair& bodies, FeaturePair feature_pair,
                                  Interval span) {
  const FeatureGap gap = bodies.gap(feature_pair);
  const auto describe = [&](Instant& root, Interval window, BudgetMeter& budget) {
    const double t = bodies.local_time().world(root.bounds()).lo;
    double size = 0;
    for (const int i : {0, 1})
      size += size_of_terms(bodies.body(i).motion, ShapeData::of(bodies.body(i).shape).reach(), t);
    return gap.describe(root, bodies.local_time(), window, size, budget);
  };
  return recorder.search(new_search_trace(bodies, feature_pair), gap.function(), span, bodies.local_time(),
                         describe, [&gap](Interval value) { return gap.as_length(value); });
}

}  // namespace osculate::detail
