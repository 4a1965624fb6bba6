#pragma once

// Keeps points from falling through cracks. Parts that are meant to abut can leave a crack as wide as a
// rounding error. A point in the crack has no depth, and could fall through the body. So with a slop, points
// and the ends of segments are also limited by their distance from a surface that treats such parts as
// joined.
//
// That surface, of the unrounded parts, is lined with capsules whose radius is the allowed depth less the
// part's radius. A point is too deep when it leaves this lining on the inner side.

#include "ccd/rigid2d/context/query_context.hpp"

#include <osculate/contact.hpp>

#include <optional>

namespace osculate::detail {

/// The first touch, up to the time `latest`, at which a point or a segment's end gets too deep in the other
/// body.
[[nodiscard]] std::optional<Touch> first_too_deep_point(QueryContext& context, double latest);

}  // namespace osculate::detail
