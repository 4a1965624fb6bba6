#pragma once

// The gap of two convex pieces at one instant, in multiple precision, whether they are apart or not.

#include "ccd/rigid3d/classify/snapshot.hpp"

#include <optional>

namespace osculate::detail::rigid3d {

struct PairGap {
  PiecePair pair{};
  Enclosure<Dyadic> gap;  ///< The signed distance of the cores, less their clearance.
  Vec3 normal;            ///< The direction in which moving body 1 widens the gap fastest.
  /// The axis that sets the gap. Points and segments that meet on one line have none.
  std::optional<Axis> axis;
};

/// With the thread's `Precision`. @pre The snapshot is of the local time `u`.
[[nodiscard]] PairGap gap_of_pair(Snapshot& now, PiecePair pair, const Dyadic& u);

}  // namespace osculate::detail::rigid3d
