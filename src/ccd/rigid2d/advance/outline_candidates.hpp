#pragma once

#include "ccd/rigid2d/advance/outline_task.hpp"

#include <array>
#include <limits>

namespace osculate::detail {

/// A vertex of one outline and an edge of the other that may touch. Each is an entry of a leaf.
struct Candidate {
  double earliest;  ///< They are apart before this time.
  const CapsuleBlock* vertex_leaf;
  const CapsuleBlock* edge_leaf;
  int vertex;
  int edge;
  int owner;  ///< The body that has the edge.
};

/// Finds the first contact among the candidates of a span of time. Each is a point and a segment, and goes
/// through the filter for hulls, the earliest first. A contact found ends the window for the others.
class Candidates {
 public:
  using Filter = void (*)(const Task& task, Verdict& verdict);

  /// `pose_error` is the row of that name, for the whole bodies.
  Candidates(const Task& whole, double pose_error, Filter filter)
      : whole_(whole), pose_error_(pose_error), filter_(filter) {}

  /// Forgets the last span, and starts one that ends at `end`.
  void start_span(double end);
  /// No candidate matters that is apart up to this time.
  [[nodiscard]] double limit() const { return limit_; }
  /// How many candidates have been through the filter, over all spans.
  [[nodiscard]] std::size_t tested() const { return tested_; }

  /// So far, every candidate has stayed apart by more than the pose error.
  [[nodiscard]] bool keeps_margin() const { return safe_ == never; }

  void add(const Candidate& candidate) {
    waiting_[count_++] = candidate;
    if (count_ == waiting_.size()) test_waiting();
  }

  /// Tests the candidates that are left. Unless all of them are apart up to `end`, writes the verdict.
  [[nodiscard]] bool finish_span(double end, OutlineVerdict& verdict);

 private:
  static constexpr double never = std::numeric_limits<double>::infinity();

  void test_waiting();
  void test(const Candidate& candidate);
  void keep(const OutlineVerdict& found);

  const Task& whole_;
  double pose_error_;
  Filter filter_;
  std::array<Candidate, 64> waiting_;
  std::size_t count_ = 0;
  std::size_t tested_ = 0;
  double limit_ = never;
  OutlineVerdict first_;   ///< Of the candidate that was proved apart for the shortest time.
  double second_ = never;  ///< That time, for all the other contacts.
  double safe_ = never;    ///< Up to here, all the candidates are apart by more than the pose error.
};

}  // namespace osculate::detail
