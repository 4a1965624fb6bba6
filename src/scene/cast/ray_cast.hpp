#pragma once

#include "scene/cast/sweep.hpp"

namespace osculate::detail::scene {

/// Answers a cast with the filter for rays, if the mover is a point on a straight path. Returns false, and
/// leaves `result` alone, if it is not or if the filter cannot settle it. @pre The query is valid.
template <class In>
[[nodiscard]] bool try_as_ray(const CastScope<In>& scope, const typename In::Body& mover,
                              const Settings& settings, Wanted wanted, BasicCastResult<In>& result);

}  // namespace osculate::detail::scene
