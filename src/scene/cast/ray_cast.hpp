#pragma once

#include "scene/cast/body_store.hpp"

namespace osculate::detail::scene {

/// Whether the mover is a point at the origin of its frame, on a straight path, with no separation and no
/// slop.
inline bool is_a_ray(const PieceSet& shape, const Path& path, const Settings& settings) {
  return shape.reach + shape.rounding == 0 && !shape.has_half_space && shape.pieces.size() == 1 &&
         shape.pieces[0].kind == Piece::Kind::wire && path.is_straight() && path.centre == Vec3{} &&
         settings.separation == 0 && slop_in(settings) == 0;
}

/// Answers a cast with the filter for rays. Returns false, and leaves `result` alone, if that cannot settle
/// it.
/// @pre The query is valid, and `is_a_ray`.
template <class In>
[[nodiscard]] bool try_as_ray(const CastScope<In>& scope, const PieceSet& shape, const Path& path,
                              const Settings& settings, Wanted wanted, BasicCastResult<In>& result);

}  // namespace osculate::detail::scene
