#pragma once

// The exact separating-axis test for two convex pieces at an instant.

#include "ccd/rigid3d/classify/snapshot.hpp"

#include <vector>

namespace osculate::detail::rigid3d {

/// Two pieces that touch at the instant. Only these axes can set their gap just before and just after it.
struct PairTouch {
  PiecePair pair{};
  std::vector<Axis> axes;        ///< They are valid at the instant, and their gap is the clearance.
  std::vector<Axis> degenerate;  ///< They have no direction at the instant, but may have one on either side.
};

/// The axis that sets the gap on one side of the instant, and the gap's leading term, with its sign on that
/// side.
struct LeadingAxis {
  TaylorTerm term;
  const Axis* axis = nullptr;  ///< Null if no axis has a direction there. The pieces then touch.
};

/// How two pieces stand at the instant. If they touch, `touch` says along which axes.
[[nodiscard]] State examine_pair(Snapshot& now, PiecePair pair, PairTouch& touch);

/// @pre The side is not `at`.
[[nodiscard]] LeadingAxis leading_axis_of(Snapshot& now, const PairTouch& touch, Side side);

/// If two pieces without an interior pass through each other at the instant: the axis by which they meet, and
/// the gap along it just afterwards. Otherwise the axis is null.
[[nodiscard]] LeadingAxis passing_through(Snapshot& now, const PairTouch& touch);

}  // namespace osculate::detail::rigid3d
