#pragma once

#include <osculate/world.hpp>

#include <span>
#include <string>

namespace osculate::io {

inline constexpr std::string_view frame_header =
    "t            body   x              y              angle          velocity x     velocity y     spin     "
    "      state\n";

/// Appends the world's present state as a line of JSON. Unless `events` is null, the line also has those
/// events and the forces of resting contacts.
void write_frame(std::string& out, const world::World& world, std::size_t bodies,
                 const std::vector<world::ContactEvent>* events);
/// Appends the events and the present state as rows of a table, without the bodies that never move.
void tabulate_frame(std::string& out, const world::World& world, const world::Scene& scene,
                    const std::vector<world::ContactEvent>* events);

[[nodiscard]] std::string statistics_json(const world::Statistics& statistics, double seconds);

}  // namespace osculate::io
