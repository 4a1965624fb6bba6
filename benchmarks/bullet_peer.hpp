#pragma once

#include "peer.hpp"

#include <osculate/space.hpp>

namespace osculate::benchmark {

/// Bullet's `btContinuousConvexCollision`, on the shapes and motions of `space_regimes`. A cast that
/// runs out of iterations returns no hit. If `failures` is set, each such cast adds 1 to it.
[[nodiscard]] Peer make_bullet(std::span<const space::Query> queries, std::size_t* failures = nullptr);

}  // namespace osculate::benchmark
