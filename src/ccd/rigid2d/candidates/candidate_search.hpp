#pragma once

#include "ccd/rigid2d/candidates/separating_lines.hpp"
#include "ccd/rigid2d/candidates/trace_recorder.hpp"
#include "ccd/rigid2d/gap/body_pair.hpp"
#include "ccd/search/candidate_queue.hpp"

#include <queue>
#include <vector>

namespace osculate::detail {

/// Finds, in time order, the instants at which the state of two bodies can change.
///
/// The state can only change while they touch, and so while some vertex is at the clearance from an edge or
/// a vertex of the other body. If that feature's gap is not zero at all times, the instant is one of its
/// roots. If it is, the state changes only where the vertex reaches an end of the edge, or at another
/// feature's root. Those roots are the candidates; between two of them the state is constant.
///
/// The search splits pairs of hierarchy nodes and spans of time, earliest span first, so that the first
/// candidate costs nothing for what comes later.
class CandidateSearch {
 public:
  /// The candidates after `start`, in a span of local time. The last ones may lie a rounding beyond it.
  /// With `First::penetration`, some touches after which the bodies do not begin to penetrate are left out.
  CandidateSearch(BodyPair& bodies, Instant start, Interval span, TraceRecorder* recorder,
                  First sought = First::contact);

  /// The next candidate, or null. It is valid until the next call.
  [[nodiscard]] Instant* next();

  /// Every candidate before this local time has been given, and `next` has been called again since.
  [[nodiscard]] double searched_until() const { return searched_until_; }
  /// How many candidates have been found and not yet given.
  [[nodiscard]] std::size_t waiting() const { return found_.size(); }

 private:
  using NodePair = std::array<std::uint32_t, 2>;

  struct Cell {
    NodePair node;
    Interval span;
    int level = 0;  ///< Of cells that start together the deepest goes first, to find a candidate soon.

    friend bool operator<(const Cell& a, const Cell& b) {
      return a.span.lo != b.span.lo ? a.span.lo > b.span.lo : a.level < b.level;
    }
  };

  /// No cell or candidate that is left is before this.
  [[nodiscard]] double earliest_left() const;
  void note_progress();
  void note_memory() const;
  void skip_ahead();
  void examine(Cell cell);
  /// True if a separating line settled the cell, or the start of its span. The rest is then queued again.
  [[nodiscard]] bool is_separated(Cell cell, bool leaves);
  void split_node(Cell cell, int body);
  /// For a body that spins many times in the cell: true if that settled or split the cell.
  [[nodiscard]] bool try_disc(Cell cell, int body, const MotionBounds& motion_bounds, double reach);
  /// Whether two bundles of slivers move across each other by more than splitting that of `body` would gain.
  [[nodiscard]] bool shears(Cell cell, int body, const MotionBounds& motion_bounds, double reach) const;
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
  double quiet_until_;     ///< No instant that is left to find is before this.
  std::size_t next_skip_;  ///< The work spent at which to try skipping again.
  SeparatingLines lines_;
  bool seeking_first_ = true;
  std::priority_queue<Cell> cells_;
};

}  // namespace osculate::detail
