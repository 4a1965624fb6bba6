#pragma once

// Records the root searches of a query in a `space::Trace`.

#include "ccd/rigid3d/gap/body_pair.hpp"
#include "ccd/search/search_recorder.hpp"

#include <osculate/space/trace.hpp>

#include <vector>

namespace osculate::detail::rigid3d {

using TraceRecorder = SearchRecorder<space::Trace>;

/// Finds the roots of an axis's gap in a span of local time, and records the search.
[[nodiscard]] std::vector<Instant> traced_roots(TraceRecorder& recorder, BodyPair& bodies, const Axis& axis,
                                                Interval span);

}  // namespace osculate::detail::rigid3d
