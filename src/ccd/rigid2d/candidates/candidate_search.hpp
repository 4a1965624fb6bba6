#pragma once

// The search for candidate instants: a traversal of the two bounding volume hierarchies in space and time.

#include "ccd/rigid2d/candidates/separating_lines.hpp"
#include "ccd/rigid2d/candidates/trace_recorder.hpp"
#include "ccd/rigid2d/gap/body_pair.hpp"
#include "ccd/search/candidate_queue.hpp"

#include <queue>
#include <vector>

namespace osculate::detail {

/// Finds, in time order, the instants at which the state of two bodies can change.
///
/// The state can change only while the bodies touch, and so while some vertex is at the clearance from an
/// edge or a vertex of the other body. If the gap of those features is not zero at all times, the instant is
/// one of its roots. If it is always zero, the state changes only where the vertex reaches an end of the
/// edge, or at a root of another pair of features. Those roots are the candidates. Between two of them the
/// state is constant.
///
/// The search works on cells, each of which is a pair of hierarchy nodes and a span of time. It splits the
/// earliest cell first, so that finding the first candidate spends nothing on later times.
class CandidateSearch {
 public:
  /// Searches a span of local time for the candidates after `start`. The last ones may lie a rounding error
  /// beyond the span. With `First::penetration`, it may leave out touches after which the bodies do not begin
  /// to penetrate.
  CandidateSearch(BodyPair& bodies, Instant start, Interval span, TraceRecorder* recorder,
                  First sought = First::contact);

  /// The next candidate, or null. It is valid until the next call.
  [[nodiscard]] Instant* next();

  /// Every candidate before this local time has been returned, and `next` has been called again since.
  [[nodiscard]] double searched_until() const { return searched_until_; }
  /// How many candidates have been found and not yet returned.
  [[nodiscard]] std::size_t waiting() const { return found_.size(); }

 private:
  using NodePair = std::array<std::uint32_t, 2>;

  struct Cell {
    NodePair node;
    Interval span;
    int level = 0;  ///< Among cells that start together, the deepest goes first, to find a candidate soon.

    friend bool operator<(const Cell& a, const Cell& b) {
      return a.span.lo != b.span.lo ? a.span.lo > b.span.lo : a.level < b.level;
    }
  };

  /// A lower bound on the time of every cell and candidate that is left.
  [[nodiscard]] double earliest_left() const;
  void note_progress();
  void note_memory() const;
  void skip_ahead();
  void examine(Cell cell);
  /// True if a separating line settled the cell, or the first part of its span. The rest of the span is then
  /// queued again.
  [[nodiscard]] bool is_separated(Cell cell, bool leaves);
  void split_node(Cell cell, int body);
  /// Bounds a body that spins many times in the cell by a disc. True if that settled or split the cell.
  [[nodiscard]] bool try_disc(Cell cell, int body, const MotionBounds& motion_bounds, double reach);
  /// Whether two nodes full of long, thin leaves move sideways past each other, so far that splitting the
  /// span gains more than splitting the node of `body`.
  [[nodiscard]] bool slide_past_sideways(Cell cell, int body, const MotionBounds& motion_bounds,
                                         double reach) const;
  void examine_faces(Cell cell, const Node& a, const Node& b, const MotionBounds& motion_bounds);
  void split_time(Cell cell);
  [[nodiscard]] bool may_touch(FeaturePair feature_pair, const MotionBounds& motion_bounds) const;
  void add_roots(FeaturePair touch, FeaturePair zero, Cell cell);

  BodyPair& bodies_;
  TraceRecorder* recorder_;
  CandidateQueue<NodePair> found_;  ///< Each with the two leaves whose faces gave it.
  double depth_;
  double end_;
  double searched_until_;
  double no_candidate_before_;  ///< No candidate that is left to find is before this time.
  std::size_t next_skip_;       ///< `skip_ahead` is tried again when this much work has been spent.
  SeparatingLines lines_;
  bool seeking_first_ = true;
  std::priority_queue<Cell> cells_;
};

}  // namespace osculate::detail
