#pragma once

// The state of one query in space after the filter. It checks the query, applies its slop, and lists its
// candidate instants. It is a `Context` for the loops of ccd/search/scan.hpp.

#include "ccd/rigid3d/candidates/candidate_search.hpp"
#include "ccd/search/scan.hpp"

#include <string>

namespace osculate::detail::rigid3d {

class QueryContext {
 public:
  /// The filter has proved the gap positive from the window's start up to `clear_until`, unless that is the
  /// start.
  /// @throws Error if the query is invalid or past a limit. So may every member function.
  QueryContext(const space::Body& a, const space::Body& b, const Settings& settings, double clear_until,
               BudgetMeter& budget, TraceRecorder* recorder = nullptr,
               Threshold threshold = Threshold::shallow);

  [[nodiscard]] BodyPair& bodies() { return bodies_; }
  [[nodiscard]] TraceRecorder* recorder() const { return recorder_; }
  [[nodiscard]] const Settings& settings() const { return settings_; }
  /// Set if a slop's threshold was rounded. It is the distance between the shallow and the deep threshold.
  [[nodiscard]] std::optional<double> threshold_error() const { return threshold_error_; }

  /// The next instant to examine, or null at the end. The first is the window's start, unless the filter
  /// cleared it.
  [[nodiscard]] Instant* next();
  /// Whether the instant that `next` last returned is the window's start.
  [[nodiscard]] bool at_start() const { return !search_; }
  /// The bracket to report for an instant.
  [[nodiscard]] Interval bracket(Instant& instant);

  /// A time before which the caller has examined every instant that matters.
  [[nodiscard]] double searched_until() const;
  /// What most of the work was spent on, as a clause that can follow "since" in an error message.
  [[nodiscard]] std::string main_cost() const;
  /// The same if the budget runs out before the context is built.
  static constexpr const char* cost_of_depth = "the bodies have so many parts, or are so deep in each other";

 private:
  void apply_slop(Threshold threshold);

  Settings settings_;
  BodyPair bodies_;
  TraceRecorder* recorder_;
  Instant start_;
  Instant end_;
  bool start_pending_;
  std::optional<double> threshold_error_;
  std::optional<CandidateSearch> search_;
  std::size_t instants_ = 0;  ///< How many candidates `next` has returned.
};

}  // namespace osculate::detail::rigid3d
