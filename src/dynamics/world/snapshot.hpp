#pragma once

#include "dynamics/world/event_loop.hpp"

namespace osculate::world::detail {

[[nodiscard]] std::string save_snapshot(const EventLoop& world);

/// Fills an empty world. @throws Error if the bytes are no snapshot, or are damaged.
void load_snapshot(std::string_view bytes, EventLoop& world);

}  // namespace osculate::world::detail
