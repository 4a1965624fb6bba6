#pragma once

// Records the root searches of a query in a `Trace`.

#include "ccd/rigid2d/gap/body_pair.hpp"

#include <osculate/trace.hpp>

#include <vector>

namespace osculate::detail {

/// Writes the part of a trace that comes from the spectral and precise stages. It describes copies of the
/// roots, with a budget of its own, so that tracing does not change the query's result.
class TraceRecorder {
 public:
  /// The trace may be null. The trace and the query's budget must outlive the recorder.
  TraceRecorder(Trace* trace, BudgetMeter& budget) : trace_(trace), budget_(budget) {}
  TraceRecorder(const TraceRecorder&) = delete;
  TraceRecorder(TraceRecorder&&) = delete;
  TraceRecorder& operator=(const TraceRecorder&) = delete;
  TraceRecorder& operator=(TraceRecorder&&) = delete;
  /// Writes the totals, even if the query was refused.
  ~TraceRecorder();

  [[nodiscard]] TraceRecorder* if_wanted() { return trace_ == nullptr ? nullptr : this; }

  /// Finds the roots of a feature pair's function in a span of local time, and records the search.
  [[nodiscard]] std::vector<Instant> search(BodyPair& bodies, FeaturePair feature_pair, Interval span);

 private:
  /// Records and returns the highest precision used since the last call.
  int note_precision();
  void keep(SearchTrace log, const LocalTime& local_time, const FeatureGap& gap);

  Trace* trace_;
  BudgetMeter& budget_;
  std::size_t steps_ = 0;
};

}  // namespace osculate::detail
