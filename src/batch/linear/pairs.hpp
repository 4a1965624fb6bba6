#pragma once

#include "ccd/linear/batch.hpp"

namespace osculate::detail::straight {

/// Takes the batch through the filter, on the back end and the threads that the options name.
BatchStats run(const Batch& batch, const BatchOptions& options);

}  // namespace osculate::detail::straight
