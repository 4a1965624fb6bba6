#pragma once

#include "dynamics/world/island.hpp"
#include "dynamics/world/prediction.hpp"

#include <deque>

namespace osculate::world::detail {

using EventLog = std::deque<ContactEvent>;

/// Logs an impact for each pair of bodies that was closing, and for the `pair` whose contact was predicted.
/// `impulses` has an entry for each point of the island.
void log_impacts(const Island& island, std::span<const Vec2> impulses,
                 std::pair<std::size_t, std::size_t> pair, const Prediction& prediction, EventLog& log);

/// Logs the start of a resting contact for each pair that carries a force in the new cache, and did not touch
/// in its last island.
void log_rests(const Island& island, const IslandCache& island_cache, EventLog& log);

}  // namespace osculate::world::detail
