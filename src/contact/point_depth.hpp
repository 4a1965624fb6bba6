#pragma once

// A slop is measured in each convex piece. A point can be deep in a body and in none of its pieces: along a
// seam, or across pieces thinner than the slop. So points, and the ends of segments, are also held to their
// distance from the body's surface. They are too deep when they come out, on the inner side, of capsules that
// line the surface of the unrounded parts, and are as thick as the allowed depth less the radius.

#include "contact/inquiry.hpp"

#include <osculate/contact.hpp>

#include <optional>

namespace osculate::detail {

/// The first time up to `latest` at which a point or a segment's end is too deep in the other body.
[[nodiscard]] std::optional<Touch> first_sunken_point(Inquiry& inquiry, double latest);

}  // namespace osculate::detail
