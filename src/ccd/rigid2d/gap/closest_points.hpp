#pragma once

// The nearest points of two bodies in the plane at one instant.

#include "ccd/rigid2d/gap/proximity.hpp"
#include "ccd/search/proximity_sample.hpp"

namespace osculate::detail {

/// The points of a pair that `nearest_pairs` gave. The sample's rate is in local time, and its time is unset.
[[nodiscard]] ProximitySample<Vec2> closest_points(const BodyPair& bodies, const PairGap& nearest,
                                                   const MotionBounds& motion_bounds);

}  // namespace osculate::detail
