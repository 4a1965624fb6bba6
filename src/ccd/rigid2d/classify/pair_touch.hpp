#pragma once

// The exact separating-axis test for two convex pieces at an instant.
//
// Their signed distance is the largest, over all directions, of the gap along that direction. The best
// direction is a face's normal, or the line between two corners that face each other. Those directions are
// the axes. The gap is then a maximum over axes of a minimum over vertices, and the signs and leading terms
// of maxima and minima follow from those of their members.

#include "ccd/rigid2d/classify/snapshot.hpp"
#include "ccd/rigid2d/shape/sector.hpp"

#include <functional>
#include <vector>

namespace osculate::detail {

/// An axis along which the gap is zero at the instant.
struct Axis {
  /// The feature pairs whose gap is zero: some vertices under one face, or one pair of corners.
  std::vector<FeaturePair> zeros;

  [[nodiscard]] bool is_face() const { return zeros.front().kind == FeaturePair::Kind::height; }
};

/// Two pieces that touch at the instant. Only the listed axes can matter just before and just after it.
struct PairTouch {
  PiecePair pair{};
  std::vector<Axis> axes;
};

/// The axis that sets the gap on one side of the instant, and the gap's leading term.
struct LeadingAxis {
  TaylorTerm term;
  const Axis* axis = nullptr;  ///< Null if there was no axis to choose.
};

/// A touching point, as a vertex or the inside of a face on each body.
struct ContactLocation {
  std::array<BoundarySite, 2> site;
};

/// The state of two pieces at the instant. If they touch, `touch` lists the axes along which they do.
[[nodiscard]] State examine_pair(Snapshot& now, PiecePair pair, PairTouch& touch);

/// The axis with the largest gap on one side of the instant, among those that `allowed` accepts.
[[nodiscard]] LeadingAxis leading_axis_of(Snapshot& now, const PairTouch& touch, Side side,
                                          const std::function<bool(const Axis&)>& allowed = {});

/// Where the pieces touch on one side of the instant: one point, or the points along a stretch.
/// @pre They do touch there.
[[nodiscard]] std::vector<ContactLocation> locations_of(Snapshot& now, const PairTouch& touch, Side side);

/// Detects two thin pieces that pass through each other at the instant without ever overlapping. It returns
/// the face by which they meet, and the height above it just afterwards. Otherwise the axis is null.
[[nodiscard]] LeadingAxis passing_through(Snapshot& now, const PairTouch& touch);

/// Whether two corners are the nearest points of their pieces, on one side of the instant.
[[nodiscard]] bool are_facing(Snapshot& now, FeaturePair corners, Side side);

}  // namespace osculate::detail
