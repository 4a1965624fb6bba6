#pragma once

#include "gpu/runtime/batcher.hpp"

#include <osculate/space.hpp>

namespace osculate::detail::device {

/// Answers a batch of queries in space on the device, and on the CPU those that the device leaves.
BatchStats solve_on_device(Batcher& batcher, std::span<const space::Query> queries,
                           std::span<space::Impact> results);

}  // namespace osculate::detail::device
