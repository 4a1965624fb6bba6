#pragma once

// Proves in doubles that two bodies stay further apart than a level, by branch and bound over both
// hierarchies and over time. It suits a level that is far above 0 and that the bodies all but reach, where
// the bounds of a search for the first touch are weak.

#include "ccd/rigid3d/gap/body_pair.hpp"

#include <functional>

namespace osculate::detail::rigid3d {

/// Whether all pairs of pieces are proved to be further apart than `level` throughout the window. Where two
/// are not, it calls `on_dip` with the time, and goes on if that has lowered `level` enough.
/// It gives up on a level that is not positive. @pre The bodies were made for this window.
[[nodiscard]] bool proves_level(const BodyPair& bodies, Interval window, const double& level,
                                const std::function<void(double)>& on_dip);

}  // namespace osculate::detail::rigid3d
