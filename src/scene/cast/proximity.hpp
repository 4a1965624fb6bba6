#pragma once

// The queries of a scene in which each body counts alone: overlaps, the nearest body, and pairs that touch.

#include "scene/cast/body_store.hpp"

namespace osculate::detail::scene {

/// Each function is the one of that name in `CollisionScene`.
template <class In>
struct Proximity {
  using Body = typename In::Body;

  [[nodiscard]] std::vector<BodyId> overlapping(const Body& body, const BodyFilter& filter,
                                                double time) const;
  [[nodiscard]] std::optional<BasicNearestBody<In>> nearest(const Body& body, double max_distance,
                                                            const BodyFilter& filter, double time) const;
  [[nodiscard]] std::vector<BasicPairImpact<In>> touching_pairs(
      const Settings& settings, const std::function<bool(BodyId, BodyId)>& accepts, unsigned threads) const;

  const BodyStore<In>& store;
};

extern template struct Proximity<Plane>;
extern template struct Proximity<Space>;

}  // namespace osculate::detail::scene
