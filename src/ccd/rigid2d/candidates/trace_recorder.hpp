#pragma once

// Records the root searches of a query in a `Trace`.

#include "ccd/rigid2d/gap/body_pair.hpp"
#include "ccd/search/search_recorder.hpp"

#include <osculate/trace.hpp>

#include <vector>

namespace osculate::detail {

using TraceRecorder = SearchRecorder<Trace>;

/// Finds the roots of a feature pair's function in a span of local time, and records the search.
[[nodiscard]] std::vector<Instant> traced_roots(TraceRecorder& recorder, BodyPair& bodies,
                                                FeaturePair feature_pair, Interval span);

}  // namespace osculate::detail
