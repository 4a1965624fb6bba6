#pragma once

// What happens where a body is put among others, instead of moving there.

#include "dynamics/world/event_loop.hpp"

namespace osculate::world::detail {

/// The bodies that `body` overlaps or nearly touches now. It need not be in the world.
[[nodiscard]] std::vector<std::uint32_t> bodies_near(const EventLoop& world, const WorldBody& body);

/// Refuses two bodies that are too deep in each other, unless one is one-way.
/// @throws Error that starts with what `names` returns.
void check_depth(const WorldBody& a, const WorldBody& b, double now,
                 const std::function<std::string()>& names);

/// If two bodies that collide are too deep in each other, they are marked to pass through each other.
void pass_if_deep(WorldState& state, std::uint32_t a, std::uint32_t b);

/// Moves these bodies and their neighbours just so far apart that none lies directly on a thin piece.
/// Depenetration then takes them out to the distance of the skin.
void lift_off_thin_pieces(EventLoop& world, std::vector<std::uint32_t> bodies);

}  // namespace osculate::world::detail
