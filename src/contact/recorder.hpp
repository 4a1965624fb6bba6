#pragma once

#include "contact/scene.hpp"

#include <osculate/trace.hpp>

#include <vector>

namespace osculate::detail {

/// Writes the spectral and precise stages' part of a trace. It describes copies of the roots, at its own
/// expense, so that the query goes as it would without it.
class Recorder {
 public:
  /// The trace may be null. It and the query's budget outlive the recorder.
  Recorder(Trace* trace, BudgetMeter& budget) : trace_(trace), budget_(budget) {}
  Recorder(const Recorder&) = delete;
  Recorder(Recorder&&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  Recorder& operator=(Recorder&&) = delete;
  /// Writes the totals, also of a query that was refused.
  ~Recorder();

  [[nodiscard]] Recorder* if_wanted() { return trace_ == nullptr ? nullptr : this; }

  /// `find_roots` for a probe, in a span of local time.
  [[nodiscard]] std::vector<Instant> search(Scene& scene, Probe probe, Interval span);

 private:
  /// The highest precision since the last call.
  int note_precision();
  void keep(SearchTrace log, const Clock& clock, const FeatureGap& gap);

  Trace* trace_;
  BudgetMeter& budget_;
  std::size_t steps_ = 0;
};

}  // namespace osculate::detail
