#pragma once

#include "ccd/rigid2d/candidates/candidate_search.hpp"
#include "ccd/rigid2d/depth/minimum_translation.hpp"
#include "ccd/rigid2d/gap/body_pair.hpp"

#include <osculate/query.hpp>

#include <optional>
#include <string>

namespace osculate::detail {

/// Which way to round a slop's threshold when the depth at the window's start is irrational.
enum class Threshold : std::uint8_t { shallow, deep };

/// One query in the spectral and precise stages: its scene, and the instants worth examining, in time order.
class QueryContext {
 public:
  /// Applies the slop, if the settings have one. The filter has proved the gap positive from the window's
  /// start up to `clear_until`, unless that is the start.
  ///
  /// @throws Error if the query is invalid or past a limit; so may every member.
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
  /// Set if the threshold was rounded: the distance between the shallow one and the deep one.
  [[nodiscard]] std::optional<double> threshold_error() const { return threshold_error_; }
  /// Set if a slop applies to bodies of several pieces that can be freed: the way out at the window's start.
  /// The scene then allows the slop plus that depth, but its candidates are only those of pairs of pieces.
  [[nodiscard]] const std::optional<MinimumTranslation>& starting_translation() const {
    return starting_translation_;
  }
  /// The precision of that way out, which resolves the slop.
  [[nodiscard]] int depth_bits() const { return depth_bits_; }

  /// Passes over the time before the outlines first touch. With a slop the search takes in the seams, which
  /// are many and long, and none can matter before that. @pre `next` has not been called.
  void skip_to_first_touch();

  /// Ends the search after one period, if the bodies' relative motion repeats. Only the first instant of a
  /// kind is then found. @pre `next` has not been called.
  void skip_repeats();

  /// The window's start, unless the filter cleared it, and then each candidate in the window. Null at the
  /// end.
  [[nodiscard]] Instant* next();
  /// Whether the instant that `next` gave last is the window's start.
  [[nodiscard]] bool at_start() const { return !search_; }

  /// The bracket to report for an instant.
  [[nodiscard]] Interval bracket(Instant& instant);

  /// A time before which the caller has finished with every instant that matters.
  [[nodiscard]] double searched_until() const;
  /// What most of the work went on, in words that can follow "since".
  [[nodiscard]] std::string main_cost() const;
  static constexpr const char* cost_of_depth =
      "the bodies are so deep in each other that it is hard to measure";

 private:
  /// @throws OverBudget if the search is so slow that it would run out of work long before the window's end.
  void give_up_if_hopeless() const;

  /// The depth at the window's start: of the whole bodies, or else of their deepest pair of pieces.
  [[nodiscard]] Ball starting_depth(Instant& opening);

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
  std::size_t instants_ = 0;  ///< How many candidates `next` has given.
  /// The local time of the first of them, the work spent by then, and the work spent by the last.
  double first_time_ = 0;
  std::size_t work_at_first_ = 0;
  std::size_t work_at_last_ = 0;
  bool is_searching_ = false;  ///< Within `next`, as against the caller's work on an instant.
};

}  // namespace osculate::detail
