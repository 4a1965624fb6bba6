#pragma once

#include "dynamics/world/group.hpp"
#include "dynamics/world/prediction.hpp"

#include <deque>

namespace osculate::world::detail {

using Log = std::deque<ContactEvent>;

/// Of each pair that was closing, and of the `pair` whose meeting was predicted. There is an impulse for each
/// point.
void log_impacts(const Group& group, std::span<const Vec2> impulses, std::pair<std::size_t, std::size_t> pair,
                 const Meeting& meeting, Log& log);

/// Of each pair that bears a load in the island, and did not touch in its last.
void log_rests(const Group& group, const Island& island, Log& log);

}  // namespace osculate::world::detail
