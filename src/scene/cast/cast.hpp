#pragma once

// Whole casts against a scene. Errors go in the results.

#include "scene/cast/sweep.hpp"

namespace osculate::detail::scene {

template <class In>
[[nodiscard]] BasicCastResult<In> cast(const CastScope<In>& scope, const typename In::Body& mover,
                                       const Settings& settings, Wanted wanted);

/// The same for many, on the calling thread.
template <class In>
void cast_each(const BodyStore<In>& store, std::span<const BasicCast<In>> casts,
               std::span<BasicCastResult<In>> results, Wanted wanted);

template <class In>
[[nodiscard]] std::vector<BasicCastResult<In>> cast_all(const CastScope<In>& scope,
                                                        const typename In::Body& mover,
                                                        const Settings& settings);

}  // namespace osculate::detail::scene
