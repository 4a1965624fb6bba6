#pragma once

#include "contact/scene.hpp"
#include "contact/sweep.hpp"
#include "contact/way_out.hpp"

#include <osculate/query.hpp>

#include <optional>

namespace osculate::detail {

/// Which way to round a slop's threshold when the depth at the window's start is irrational.
enum class Threshold : std::uint8_t { shallow, deep };

/// One query in the spectral and precise stages: its scene, and the instants worth examining, in time order.
class Inquiry {
 public:
  /// Applies the slop, if the settings have one. The filter has proved the gap positive from the window's
  /// start up to `clear_until`, unless that is the start.
  ///
  /// @throws Error if the query is invalid or past a limit; so may every member.
  Inquiry(const Body& a, const Body& b, const Settings& settings, double clear_until, Budget& budget,
          Recorder* recorder = nullptr, Threshold threshold = Threshold::shallow);
  Inquiry(const Inquiry&) = delete;
  Inquiry(Inquiry&&) = delete;
  Inquiry& operator=(const Inquiry&) = delete;
  Inquiry& operator=(Inquiry&&) = delete;
  ~Inquiry() = default;

  [[nodiscard]] Scene& scene() { return scene_; }
  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] Recorder* recorder() const { return recorder_; }
  /// Set if the threshold was rounded: the distance between the shallow one and the deep one.
  [[nodiscard]] std::optional<double> threshold_error() const { return threshold_error_; }
  /// Set if a slop applies to bodies of several pieces that can be freed: the way out at the window's start.
  /// The scene then allows the slop plus that depth, but its candidates are only those of pairs of pieces.
  [[nodiscard]] const std::optional<WayOut>& starting_way_out() const { return starting_way_out_; }
  /// The precision of that way out, which resolves the slop.
  [[nodiscard]] int depth_bits() const { return depth_bits_; }

  /// Passes over the time before the outlines first touch. With a slop the search takes in the seams, which
  /// are many and long, and none can matter before that. @pre `next` has not been called.
  void skip_to_first_touch();

  /// The window's start, unless the filter cleared it, and then each candidate in the window. Null at the
  /// end.
  [[nodiscard]] Instant* next();
  /// Whether the instant that `next` gave last is the window's start.
  [[nodiscard]] bool at_start() const { return !sweep_; }

  /// The bracket to report for an instant.
  [[nodiscard]] Interval bracket(Instant& instant);

 private:
  /// The depth at the window's start: of the whole bodies, or else of their deepest pair of pieces.
  [[nodiscard]] Ball starting_depth(Instant& opening);

  Settings settings_;
  Recorder* recorder_;
  Scene scene_;
  Instant start_;
  Instant end_;
  bool start_pending_;
  std::optional<double> threshold_error_;
  std::optional<WayOut> starting_way_out_;
  int depth_bits_ = 0;
  std::optional<Sweep> sweep_;
};

}  // namespace osculate::detail
