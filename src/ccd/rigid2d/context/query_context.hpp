#pragma once

// The state of one query after the filter. It checks the query, applies its slop, and lists its candidate
// instants.

#include "ccd/rigid2d/candidates/candidate_search.hpp"
#include "ccd/rigid2d/depth/minimum_translation.hpp"
#include "ccd/rigid2d/gap/body_pair.hpp"
#include "ccd/search/scan.hpp"

#include <osculate/query.hpp>

#include <optional>
#include <string>

namespace osculate::detail {

/// One query in the spectral and precise stages: its bodies, and the instants to examine, in time order.
class QueryContext {
 public:
  /// Applies the slop, if the settings have one. The filter has proved the gap positive from the window's
  /// start up to `clear_until`, unless `clear_until` is the start.
  ///
  /// @throws Error if the query is invalid or past a limit. So may every member function.
  QueryContext(const Body& a, const Body& b, const Settings& settings, double clear_until,
               BudgetMeter& budget, TraceRecorder* recorder = nullptr,
               Threshold threshold = Threshold::shallow);
  QueryContext(const QueryContext&) = delete;
  QueryContext(QueryContext&&) = delete;
  QueryContext& operator=(const QueryContext&) = delete;
  QueryContext& operator=(QueryContext&&) = delete;
  ~QueryContext() = default;

  [[nodiscard]] BodyPair& bodies() { return bodies_; }
  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] TraceRecorder* recorder() const { return recorder_; }
  /// Set if the threshold was rounded. It is the distance between the shallow and the deep threshold.
  [[nodiscard]] std::optional<double> threshold_error() const { return threshold_error_; }
  /// The minimum translation at the window's start. It is set if the query has a slop, the bodies have
  /// several pieces, and some translation separates them. `bodies()` then allows the slop plus that depth,
  /// but `next` still gives only the candidates of pairs of pieces.
  [[nodiscard]] const std::optional<MinimumTranslation>& starting_translation() const {
    return starting_translation_;
  }
  /// The precision of `starting_translation`, which is high enough to resolve the slop.
  [[nodiscard]] int depth_bits() const { return depth_bits_; }

  /// Skips the time before the outlines first touch. With a slop the search includes the seams, which are
  /// many and long, and none of them can matter before that touch.
  /// @pre `next` has not been called.
  void skip_to_first_touch();

  /// Ends the search after one period, if the bodies' relative motion is periodic. Use it only to find a
  /// first impact, since the later repeats are lost.
  /// @pre `next` has not been called.
  void skip_repeats();

  /// The next instant to examine, or null at the end. The first is the window's start, unless the filter
  /// cleared it. The candidates follow.
  [[nodiscard]] Instant* next();
  /// Whether the instant that `next` last returned is the window's start.
  [[nodiscard]] bool at_start() const { return !search_; }

  /// The bracket to report for an instant.
  [[nodiscard]] Interval bracket(Instant& instant);

  /// A time before which the caller has examined every instant that matters.
  [[nodiscard]] double searched_until() const;
  /// What most of the work was spent on, as a clause that can follow "since" in an error message.
  [[nodiscard]] std::string main_cost() const;
  static constexpr const char* cost_of_depth =
      "the bodies are so deep in each other that it is hard to measure";

 private:
  /// @throws OverBudget if the search is so slow that it would run out of work long before the window's end.
  void give_up_if_hopeless() const;

  /// The depth at the window's start. It is that of the whole bodies or, if no translation separates them,
  /// that of their deepest pair of pieces.
  [[nodiscard]] Ball starting_depth(Instant& window_start);

  Settings settings_;
  TraceRecorder* recorder_;
  BodyPair bodies_;
  Instant start_;
  Instant end_;
  bool start_pending_;
  std::optional<double> threshold_error_;
  std::optional<MinimumTranslation> starting_translation_;
  int depth_bits_ = 0;
  std::optional<CandidateSearch> search_;
  std::size_t instants_ = 0;  ///< How many candidates `next` has returned.
  /// The local time of the first candidate, and the work that had been spent by the first and by the latest.
  double first_time_ = 0;
  std::size_t work_at_first_ = 0;
  std::size_t work_at_last_ = 0;
  /// The work is being spent within `next`, and not by the caller on an instant.
  bool is_searching_ = false;
};

}  // namespace osculate::detail
