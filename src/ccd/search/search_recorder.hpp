#pragma once

// Records the root searches of a query in a trace, for the plane and for space.

#include "ccd/search/local_time.hpp"
#include "numeric/rounding.hpp"
#include "roots/exact/exp_poly_roots.hpp"

#include <osculate/gap.hpp>

#include <vector>

namespace osculate::detail {

/// Writes the part of a trace that comes from the spectral and precise stages. It describes copies of the
/// roots, with a budget of its own, so that tracing does not change the query's result.
template <class AnyTrace>
class SearchRecorder {
 public:
  using Search = typename decltype(AnyTrace::searches)::value_type;

  /// The trace may be null. The trace and the query's budget must outlive the recorder.
  SearchRecorder(AnyTrace* trace, BudgetMeter& budget) : trace_(trace), budget_(budget) {}
  SearchRecorder(const SearchRecorder&) = delete;
  SearchRecorder(SearchRecorder&&) = delete;
  SearchRecorder& operator=(const SearchRecorder&) = delete;
  SearchRecorder& operator=(SearchRecorder&&) = delete;
  /// Writes the totals, even if the query was refused.
  ~SearchRecorder() {
    if (trace_ == nullptr) return;
    note_precision();
    trace_->work = budget_.spent();
  }

  [[nodiscard]] SearchRecorder* if_wanted() { return trace_ == nullptr ? nullptr : this; }

  /// Finds the roots of `f` in a span of local time, and records the search. `log` names the features and the
  /// measure. `describe(root, window, budget)` gives a `GapRoot`, and `in_units(value)` turns an interval of
  /// values of `f` into the measure's units.
  template <class Describe, class InUnits>
  [[nodiscard]] std::vector<Instant> search(Search log, const std::shared_ptr<const ExpPoly>& f,
                                            Interval span, const LocalTime& local_time, Describe describe,
                                            InUnits in_units) {
    if (steps_ >= AnyTrace::most_steps) {
      trace_->truncated = true;
      return find_roots(f, span, budget_);
    }
    note_precision();
    log.span = local_time.world(span);
    std::vector<Instant> roots;
    try {
      // One piece more than a trace keeps shows that it was truncated.
      const IsolationLog steps{log.pieces, log.brackets, AnyTrace::most_steps + 1};
      roots = find_roots(f, span, budget_, &steps);
    } catch (const Error&) {
      keep(std::move(log), local_time, in_units);
      throw;
    }
    try {
      for (Instant root : roots) {
        BudgetMeter own_budget;
        log.roots.push_back(describe(root, log.span, own_budget));
      }
    } catch (const Error&) {
      trace_->truncated = true;  // The query may never need that root, so it must not fail here.
    }
    keep(std::move(log), local_time, in_units);
    return roots;
  }

 private:
  /// Records and returns the highest precision used since the last call.
  int note_precision() {
    const int bits = budget_.take_peak_bits();
    trace_->precision = std::max(trace_->precision, bits);
    return bits;
  }

  /// Stores a search in the trace, converting its local times and scaled values to the query's units.
  template <class InUnits>
  void keep(Search log, const LocalTime& local_time, InUnits in_units) {
    log.precision = note_precision();
    if (const std::size_t room = AnyTrace::most_steps - ++steps_; log.pieces.size() > room) {
      log.pieces.resize(room);
      trace_->truncated = true;
    }
    steps_ += log.pieces.size();
    for (PieceTrace& piece : log.pieces) {
      Interpolant& series = piece.series;
      series.domain = local_time.world(series.domain);
      series.error = in_units(Interval{0, series.error}).hi;
      for (double& c : series.coefficients) {
        const Interval scaled = in_units(Interval{c, c});
        c = middle(scaled);
        series.error = above(series.error + radius(scaled));
      }
    }
    for (RootBracket& bracket : log.brackets) bracket.x = local_time.world(bracket.x);
    trace_->searches.push_back(std::move(log));
  }

  AnyTrace* trace_;
  BudgetMeter& budget_;
  std::size_t steps_ = 0;
};

}  // namespace osculate::detail
