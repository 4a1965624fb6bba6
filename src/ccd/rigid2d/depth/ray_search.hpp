#pragma once

// The fallback for a minimum translation that is too expensive to find: bisection along some rays.

#include "ccd/rigid2d/gap/body_pair.hpp"

#include <optional>

namespace osculate::detail {

/// A short translation of body 1, in the frame of body 0, that is proved to separate the bodies at the local
/// time `u`. It is the best along some rays, and need not be the shortest. The caller knows that none is
/// shorter than `least`.
[[nodiscard]] std::optional<Vec2> search_rays(const BodyPair& bodies, const Dyadic& u, double least);

}  // namespace osculate::detail
