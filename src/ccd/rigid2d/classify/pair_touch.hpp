#pragma once

// Two convex pieces at an instant.
//
// Their signed distance is the largest, over all directions, of the gap along that direction. The best
// direction is a face's normal, or the line between two corners that face each other. Call those axes. The
// gap is then a maximum over axes of a minimum over vertices, and the signs and leading terms of maxima and
// minima follow from those of their members.

#include "ccd/rigid2d/classify/snapshot.hpp"
#include "ccd/rigid2d/shape/sector.hpp"

#include <functional>
#include <vector>

namespace osculate::detail {

/// An axis along which the gap is zero at the instant.
struct Axis {
  /// The heights that are zero under one face, or one pair of corners.
  std::vector<FeaturePair> zeros;

  [[nodiscard]] bool is_face() const { return zeros.front().kind == FeaturePair::Kind::height; }
};

/// Two pieces that touch at the instant. Only these axes can matter just before and just after it.
struct PairTouch {
  PiecePair pair{};
  std::vector<Axis> axes;
};

/// The axis that sets the gap on one side of the instant, and the gap's leading term.
struct LeadingAxis {
  TaylorTerm term;
  const Axis* axis = nullptr;  ///< Null if there was none to choose.
};

/// A touching point, as a vertex or the inside of a face on each body.
struct ContactLocation {
  std::array<BoundarySite, 2> site;
};

/// How two pieces stand at the instant. If they touch, `touch` says along which axes.
[[nodiscard]] State examine_pair(Snapshot& now, PiecePair pair, PairTouch& touch);

/// The best of the axes that `allowed` lets through.
[[nodiscard]] LeadingAxis leading_axis_of(Snapshot& now, const PairTouch& touch, Side side,
                                          const std::function<bool(const Axis&)>& allowed = {});

/// Where the pieces touch on that side: one point, or those along a stretch. @pre They do touch there.
[[nodiscard]] std::vector<ContactLocation> locations_of(Snapshot& now, const PairTouch& touch, Side side);

/// If two thin pieces that never overlap pass through each other at the instant: the face by which they meet,
/// and the height above it just afterwards. Otherwise the axis is null.
[[nodiscard]] LeadingAxis passing_through(Snapshot& now, const PairTouch& touch);

/// Whether two corners are each other's nearest points on that side.
[[nodiscard]] bool are_facing(Snapshot& now, FeaturePair corners, Side side);

}  // namespace osculate::detail
