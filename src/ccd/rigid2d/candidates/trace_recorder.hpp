#pragma once

#include "ccd/rigid2d/gap/body_pair.hpp"

#include <osculate/trace.hpp>

#include <vector>

namespace osculate::detail {

/// Writes the spectral and precise stages' part of a trace. It describes copies of the roots, at its own
/// expense, so that the query goes as it would without it.
class TraceRecorder {
 public:
  /// The trace may be null. It and the query's budget outlive the recorder.
  TraceRecorder(Trace* trace, BudgetMeter& budget) : trace_(trace), budget_(budget) {}
  TraceRecorder(const TraceRecorder&) = delete;
  TraceRecorder(TraceRecorder&&) = delete;
  TraceRecorder& operator=(const TraceRecorder&) = delete;
  TraceRecorder& operator=(TraceRecorder&&) = delete;
  /// Writes the totals, also of a query that was refused.
  ~TraceRecorder();

  [[nodiscard]] TraceRecorder* if_wanted() { return trace_ == nullptr ? nullptr : this; }

  /// `find_roots` for a probe, in a span of local time.
  [[nodiscard]] std::vector<Instant> search(BodyPair& bodies, FeaturePair feature_pair, Interval span);

 private:
  /// The highest precision since the last call.
  int note_precision();
  void keep(SearchTrace log, const LocalTime& local_time, const FeatureGap& gap);

  Trace* trace_;
  BudgetMeter& budget_;
  std::size_t steps_ = 0;
};

}  // namespace osculate::detail
