#pragma once

#include <osculate/space/motion.hpp>

namespace osculate::detail::rigid3d {

/// A quick estimate in doubles of what `space::gap_at` encloses, for pictures. It proves nothing. For bodies
/// that are apart it is within about a thousandth of their distance. Otherwise it is not positive, and is at
/// best the depth of one pair of pieces.
///
/// @throws Error for bodies that a query would refuse.
[[nodiscard]] double estimate_gap(const space::Body& a, const space::Body& b, double t);

}  // namespace osculate::detail::rigid3d
