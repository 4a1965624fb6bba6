#pragma once

// The narrow phase of the filter for outlines. It tests the pairs of a vertex and an edge that outlines.inl
// finds.

#include "ccd/rigid2d/advance/outline_task.hpp"

#include <array>
#include <limits>

namespace osculate::detail {

/// A vertex of one outline and an edge of the other that may touch. Each is an entry in a leaf of an edge
/// tree.
struct Candidate {
  double earliest;  ///< The two are proved apart before this time.
  const CapsuleBlock* vertex_leaf;
  const CapsuleBlock* edge_leaf;
  int vertex;
  int edge;
  int owner;  ///< The body that has the edge.
};

/// Finds the first contact among the candidates of a span of time. Each candidate goes through the filter for
/// hulls as a point and a segment, the earliest first. Once a contact is found, it shortens the window of the
/// other candidates.
class Candidates {
 public:
  using Filter = void (*)(const Task& task, Verdict& verdict);

  /// `whole` is the task of the two whole bodies, and `pose_error` is their `row::pose_error`.
  Candidates(const Task& whole, double pose_error, Filter filter)
      : whole_(whole), pose_error_(pose_error), filter_(filter) {}

  /// Forgets the last span, and starts one that ends at `end`.
  void start_span(double end);
  /// A candidate that is apart up to this time cannot change the verdict.
  [[nodiscard]] double limit() const { return limit_; }
  /// How many candidates have been through the filter, over all spans.
  [[nodiscard]] std::size_t tested() const { return tested_; }

  /// Whether every candidate so far has stayed apart by more than the pose error.
  [[nodiscard]] bool keeps_margin() const { return safe_ == never; }

  void add(const Candidate& candidate) {
    waiting_[count_++] = candidate;
    if (count_ == waiting_.size()) test_waiting();
  }

  /// Tests the remaining candidates. Returns false if all are apart up to `end`. Otherwise it writes the
  /// verdict.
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
  OutlineVerdict first_;   ///< The verdict of the candidate that was proved apart for the shortest time.
  double second_ = never;  ///< The time up to which all other contacts are proved apart.
  double safe_ = never;    ///< Up to this time, all candidates are apart by more than the pose error.
};

}  // namespace osculate::detail
