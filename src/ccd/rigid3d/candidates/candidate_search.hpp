#pragma once

// The search for candidate instants in space.

#include "ccd/rigid3d/candidates/trace_recorder.hpp"
#include "ccd/rigid3d/gap/axis_finder.hpp"
#include "ccd/rigid3d/gap/near_pairs.hpp"
#include "ccd/search/candidate_queue.hpp"

#include <queue>

namespace osculate::detail::rigid3d {

/// Finds, in time order, the instants at which the state of two bodies can change.
///
/// If two pieces touch at an instant and do not on one side of it, the axis that sets their gap on that side
/// has a root at the instant, and is not zero at all times. So the candidates are the roots of such gaps. The
/// search halves spans of time, earliest first, until the pieces are proved apart or only a few axes are
/// left.
class CandidateSearch {
 public:
  /// The candidates after `start`, in a span of local time. The last ones may lie a rounding beyond it.
  CandidateSearch(BodyPair& bodies, Instant start, Interval span, TraceRecorder* recorder = nullptr);

  /// The next candidate, or null. It is valid until the next call.
  [[nodiscard]] Instant* next();

  /// Every candidate before this local time has been given, and `next` has been called again since.
  [[nodiscard]] double searched_until() const { return searched_until_; }

 private:
  /// Two nodes of the hierarchies during a span.
  struct Cell {
    NodePair nodes;
    Interval span;
    /// Once they have been listed: the axes that may have a root, and how often the span has been halved
    /// since.
    std::shared_ptr<const std::vector<Axis>> axes{};
    int halvings = 0;

    friend bool operator<(const Cell& a, const Cell& b) { return a.span.lo > b.span.lo; }
  };

  /// Bounds for distances and angles between the bodies. Their frame may turn against the world.
  [[nodiscard]] MotionBounds bounds_over(Interval span) const {
    return {own_motion_ ? *own_motion_ : bodies_.motion(), span};
  }
  void examine(Cell cell);
  void examine_pieces(Cell cell, PiecePair pair, const MotionBounds& motion_bounds);
  /// Empty if the cell should be halved first.
  [[nodiscard]] std::optional<std::vector<Axis>> list_axes(PiecePair pair, const MotionBounds& motion_bounds,
                                                           AxisFinder& finder);
  [[nodiscard]] bool turns_far(const Pieces& pieces, const MotionBounds& motion_bounds) const;
  void halve(Cell cell);
  void add_roots(const Axis& axis, Interval span);
  void note_progress();

  BodyPair& bodies_;
  std::optional<RelativeMotion> own_motion_;  ///< Without the spin that the bodies share, if they do.
  TraceRecorder* recorder_;
  double searched_until_;
  std::priority_queue<Cell> cells_;
  CandidateQueue<PiecePair> found_;
};

}  // namespace osculate::detail::rigid3d
