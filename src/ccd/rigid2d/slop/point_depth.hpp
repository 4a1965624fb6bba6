#pragma once

// Parts that are meant to abut can leave a crack of the width of rounding. A point in it has no depth, and
// could fall through the body. So with a slop, points and the ends of segments are also held to their
// distance from a surface that takes such parts as joined. They are too deep when they come out, on the inner
// side, of capsules that line the surface of the unrounded parts, and are as thick as the allowed depth less
// the radius.

#include "ccd/rigid2d/context/query_context.hpp"

#include <osculate/contact.hpp>

#include <optional>

namespace osculate::detail {

/// The first time up to `latest` at which a point or a segment's end is too deep in the other body.
[[nodiscard]] std::optional<Touch> first_sunken_point(QueryContext& context, double latest);

}  // namespace osculate::detail
