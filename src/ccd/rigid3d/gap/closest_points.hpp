#pragma once

// The nearest points of two bodies in space at one instant.

#include "ccd/rigid3d/gap/body_pair.hpp"
#include "ccd/search/proximity_sample.hpp"

namespace osculate::detail::rigid3d {

struct ClosestPoints {
  PiecePair pair{};
  ProximitySample<Vec3> sample;  ///< Its time is unset.
};

/// The nearest pair of pieces at the local time 0, or any pair that meets. The interior of a mesh is no
/// piece.
/// @pre The bodies have no separation.
[[nodiscard]] ClosestPoints closest_points(const BodyPair& bodies);

}  // namespace osculate::detail::rigid3d
