#pragma once

#include "ccd/linear/batch.hpp"
#include "gpu/runtime/batcher.hpp"

namespace osculate::detail::device {

/// Takes a batch of vertices on straight paths through the device's filter.
BatchStats solve_on_device(Batcher& batcher, const straight::Batch& batch);

}  // namespace osculate::detail::device
