#pragma once

// Finds where a thin body goes down a seam, where it penetrates no single body.
//
// A body is inside the union if no small move frees it. So copies of it, each moved a few seam widths another
// way, are cast in turn, each from the time that the last one reached. The body enters the union when they
// have all hit. While it only slides on the surface, the copy that is moved outward stays free.

#include "scene/cast/body_store.hpp"

namespace osculate::detail::scene {

struct LeakSearch {
  double until;       ///< Leaks after this time are of no interest.
  double seam_width;  ///< At least the errors of the mover and of the bodies near its path.
};

/// The hit at which the mover enters the union of the standing bodies, as a copy that is moved along the
/// surface has it. It is an `overlap`, without a depth, if the mover starts in a seam. @pre There is no slop.
template <class In>
[[nodiscard]] typename In::FirstImpact find_leak(const CastScope<In>& scope, const typename In::Body& mover,
                                                 const Settings& settings, const LeakSearch& search);

}  // namespace osculate::detail::scene
