#pragma once

#include "gpu/runtime/batcher.hpp"

#include <functional>

namespace osculate::detail::device {

/// Does the work with a batcher that is kept, with its memory and its shapes, for later calls.
/// @pre The back end is `cuda` or `cuda_host`.
BatchStats with_batcher(Backend backend, std::size_t memory, const std::function<BatchStats(Batcher&)>& work);

}  // namespace osculate::detail::device
