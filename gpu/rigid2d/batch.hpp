#pragma once

#include "gpu/runtime/batcher.hpp"

namespace osculate::detail::device {

/// Answers a batch of rigid queries on the device, and on the CPU those that the device leaves.
BatchStats solve_on_device(Batcher& batcher, std::span<const Query> queries, std::span<Impact> results);

}  // namespace osculate::detail::device
