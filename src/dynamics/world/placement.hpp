#pragma once

// What happens where a body is put among others, instead of moving there.

#include "dynamics/world/event_loop.hpp"

#include <map>

namespace osculate::world::detail {

/// The bodies that `body` overlaps or nearly touches now. It need not be in the world.
[[nodiscard]] std::vector<std::uint32_t> bodies_near(const EventLoop& world, const WorldBody& body);

/// Refuses two bodies that are too deep in each other, unless one is one-way.
/// @throws Error that starts with what `names` returns.
void check_depth(const WorldBody& a, const WorldBody& b, double now,
                 const std::function<std::string()>& names);

/// Copies of some of the world's bodies at new poses, by their indices.
using MovedBodies = std::map<std::uint32_t, WorldBody>;

/// Moves a body's frame to a pose, alone if its joints allow that, and otherwise with the free bodies that
/// are joined to it. @throws Error if that pulls a joint apart.
[[nodiscard]] MovedBodies move_with_joints(const WorldState& state, std::uint32_t id, Pose pose);
/// @throws Error if one of them would be too deep in a body that stays where it is.
void check_places(const EventLoop& world, const MovedBodies& moved);

/// If two bodies that collide are too deep in each other, they are marked to pass through each other.
void pass_if_deep(WorldState& state, std::uint32_t a, std::uint32_t b);

/// Moves these bodies and their neighbours just so far apart that none lies directly on a thin piece.
/// Depenetration then takes them out to the distance of the skin.
void lift_off_thin_pieces(EventLoop& world, std::vector<std::uint32_t> bodies);

}  // namespace osculate::world::detail
