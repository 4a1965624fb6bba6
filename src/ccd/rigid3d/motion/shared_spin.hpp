#pragma once

#include "ccd/rigid3d/motion/relative_motion.hpp"

#include <optional>

namespace osculate::detail::rigid3d {

/// If two bodies turn the same way about one line, their motion in a frame that turns with body 0. Distances
/// and angles between their features are the same in that frame, and bounds on them do not widen with the
/// spin that the bodies share. Directions in it are not those of the world. @pre `motion` is that of `a` and
/// `b`.
[[nodiscard]] std::optional<RelativeMotion> without_shared_spin(const RelativeMotion& motion, space::Motion a,
                                                                space::Motion b);

}  // namespace osculate::detail::rigid3d
