#pragma once

#include "peer.hpp"

#include <osculate/space.hpp>

namespace osculate::benchmark {

/// Bullet's `btContinuousConvexCollision`, on the shapes and motions of `space_regimes`.
[[nodiscard]] Peer make_bullet(std::span<const space::Query> queries);

}  // namespace osculate::benchmark
