#pragma once

#include "peer.hpp"

#include <osculate/space.hpp>

namespace osculate::benchmark {

/// Whether FCL can answer a query as it stands: two sharp meshes that turn by less than half a turn about
/// their origins, at constant velocities, in the window from 0 to 1.
[[nodiscard]] bool suits_fcl(const space::Query& query);

struct FclPeers {
  Peer advancement;  ///< `continuousCollide` by conservative advancement.
  Peer oriented;     ///< The same method without copies of the meshes, from `fcl::detail`.
  Peer sampling;     ///< 100 calls of `collide`, evenly spaced in the window.
};

/// Builds each mesh once, as a hierarchy of `OBBRSS`. @pre Every query suits FCL.
[[nodiscard]] FclPeers make_fcl(std::span<const space::Query> queries);

}  // namespace osculate::benchmark
