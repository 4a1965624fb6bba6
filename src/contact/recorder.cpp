#include "contact/recorder.hpp"

#include "geometry/numbers.hpp"
#include "numeric/rounding.hpp"
#include "roots/precise.hpp"

namespace osculate::detail {
namespace {

SearchTrace heading_of(const Scene& scene, Probe probe, Interval span) {
  using Measure = SearchTrace::Measure;
  const Face& face = scene.face(probe);
  const bool corners = probe.kind == Probe::Kind::corners;
  SearchTrace log;
  log.a = corners ? scene.vertex_feature(probe.owner, probe.face)
                  : scene.edge_feature(probe.owner, probe.face, 0.5 * (face.from + face.to));
  log.b = scene.vertex_feature(1 - probe.owner, probe.vertex);
  if (probe.owner == 1) std::swap(log.a, log.b);
  log.measure = corners                             ? Measure::squared_distance
                : probe.kind == Probe::Kind::height ? Measure::height
                                                    : Measure::along_edge;
  log.span = scene.clock().world(span);
  return log;
}

GapRoot described(const Scene& scene, const FeatureGap& gap, Instant root, Interval span) {
  const double t = scene.clock().world(root.bounds()).lo;
  double size = 0;
  for (const int i : {0, 1})
    size += size_of_terms(scene.body(i).motion, ShapeData::of(scene.body(i).shape).reach(), t);
  BudgetMeter own;
  return gap.describe(root, scene.clock(), span, size, own);
}

}  // namespace

Recorder::~Recorder() {
  if (trace_ == nullptr) return;
  note_precision();
  trace_->work = budget_.spent();
}

int Recorder::note_precision() {
  const int bits = budget_.take_peak_bits();
  trace_->precision = std::max(trace_->precision, bits);
  return bits;
}

std::vector<Instant> Recorder::search(Scene& scene, Probe probe, Interval span) {
  const FeatureGap gap = scene.gap(probe);
  if (steps_ >= Trace::most_steps) {
    trace_->truncated = true;
    return find_roots(gap.function(), span, budget_);
  }
  note_precision();
  SearchTrace log = heading_of(scene, probe, span);
  std::vector<Instant> roots;
  try {
    roots = find_roots(gap.function(), span, budget_, &log);
  } catch (const Error&) {
    keep(std::move(log), scene.clock(), gap);
    throw;
  }
  try {
    for (const Instant& root : roots) log.roots.push_back(described(scene, gap, root, log.span));
  } catch (const Error&) {
    trace_->truncated = true;  // The query may never ask about that root.
  }
  keep(std::move(log), scene.clock(), gap);
  return roots;
}

/// Turns local time and the scaled function into the query's units.
void Recorder::keep(SearchTrace log, const Clock& clock, const FeatureGap& gap) {
  log.precision = note_precision();
  if (const std::size_t room = Trace::most_steps - ++steps_; log.pieces.size() > room) {
    log.pieces.resize(room);
    trace_->truncated = true;
  }
  steps_ += log.pieces.size();
  for (PieceTrace& piece : log.pieces) {
    Interpolant& series = piece.series;
    series.domain = clock.world(series.domain);
    series.error = gap.as_length({0, series.error}).hi;
    for (double& c : series.coefficients) {
      const Interval scaled = gap.as_length({c, c});
      c = middle(scaled);
      series.error = above(series.error + radius(scaled));
    }
  }
  for (RootBracket& bracket : log.brackets) bracket.x = clock.world(bracket.x);
  trace_->searches.push_back(std::move(log));
}

}  // namespace osculate::detail
