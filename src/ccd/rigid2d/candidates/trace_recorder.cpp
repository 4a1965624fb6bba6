#include "ccd/rigid2d/candidates/trace_recorder.hpp"

#include "ccd/rigid2d/motion/kinematics.hpp"
#include "numeric/rounding.hpp"
#include "roots/exact/exp_poly_roots.hpp"

namespace osculate::detail {
namespace {

SearchTrace new_search_trace(const BodyPair& bodies, FeaturePair feature_pair, Interval span) {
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
  log.span = bodies.local_time().world(span);
  return log;
}

GapRoot described(const BodyPair& bodies, const FeatureGap& gap, Instant root, Interval span) {
  const double t = bodies.local_time().world(root.bounds()).lo;
  double size = 0;
  for (const int i : {0, 1})
    size += size_of_terms(bodies.body(i).motion, ShapeData::of(bodies.body(i).shape).reach(), t);
  BudgetMeter own_budget;
  return gap.describe(root, bodies.local_time(), span, size, own_budget);
}

}  // namespace

TraceRecorder::~TraceRecorder() {
  if (trace_ == nullptr) return;
  note_precision();
  trace_->work = budget_.spent();
}

int TraceRecorder::note_precision() {
  const int bits = budget_.take_peak_bits();
  trace_->precision = std::max(trace_->precision, bits);
  return bits;
}

std::vector<Instant> TraceRecorder::search(BodyPair& bodies, FeaturePair feature_pair, Interval span) {
  const FeatureGap gap = bodies.gap(feature_pair);
  if (steps_ >= Trace::most_steps) {
    trace_->truncated = true;
    return find_roots(gap.function(), span, budget_);
  }
  note_precision();
  SearchTrace log = new_search_trace(bodies, feature_pair, span);
  std::vector<Instant> roots;
  try {
    // One piece more than a trace keeps shows that it was truncated.
    const IsolationLog steps{log.pieces, log.brackets, Trace::most_steps + 1};
    roots = find_roots(gap.function(), span, budget_, &steps);
  } catch (const Error&) {
    keep(std::move(log), bodies.local_time(), gap);
    throw;
  }
  try {
    for (const Instant& root : roots) log.roots.push_back(described(bodies, gap, root, log.span));
  } catch (const Error&) {
    trace_->truncated = true;  // The query may never need that root, so it must not fail here.
  }
  keep(std::move(log), bodies.local_time(), gap);
  return roots;
}

/// Stores a search in the trace, converting its local times and scaled values to the query's units.
void TraceRecorder::keep(SearchTrace log, const LocalTime& local_time, const FeatureGap& gap) {
  log.precision = note_precision();
  if (const std::size_t room = Trace::most_steps - ++steps_; log.pieces.size() > room) {
    log.pieces.resize(room);
    trace_->truncated = true;
  }
  steps_ += log.pieces.size();
  for (PieceTrace& piece : log.pieces) {
    Interpolant& series = piece.series;
    series.domain = local_time.world(series.domain);
    series.error = gap.as_length({0, series.error}).hi;
    for (double& c : series.coefficients) {
      const Interval scaled = gap.as_length({c, c});
      c = middle(scaled);
      series.error = above(series.error + radius(scaled));
    }
  }
  for (RootBracket& bracket : log.brackets) bracket.x = local_time.world(bracket.x);
  trace_->searches.push_back(std::move(log));
}

}  // namespace osculate::detail
