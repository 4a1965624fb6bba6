#pragma once

// The bodies of a scene in the types of one dimension, as the exact queries take them, beside their index.

#include "ccd/rigid2d/motion/kinematics.hpp"
#include "ccd/rigid2d/query/list_geometry.hpp"
#include "ccd/rigid3d/motion/kinematics.hpp"
#include "ccd/rigid3d/query/list_geometry.hpp"
#include "scene/index/scene_index.hpp"

namespace osculate::detail::scene {

using detail::check_motion;
using rigid3d::check_motion;

template <class In>
struct BodyStore {
  static constexpr bool is_plane = std::is_same_v<In, Plane>;
  using Geometry = std::conditional_t<is_plane, InThePlane, rigid3d::InSpace>;

  explicit BodyStore(Interval step) : index(is_plane ? 2 : 3, step) {}

  SceneIndex index;
  /// Each has an entry for each slot of the index.
  std::vector<typename In::Body> bodies;
  std::vector<typename In::Vector> one_ways;
};

/// What a cast looks at.
template <class In>
struct CastScope {
  const BodyStore<In>& store;
  const BodyFilter& filter;
  /// If set, every body stays where it is at this time.
  std::optional<double> frozen_at{};
  Among among = Among::all;

  [[nodiscard]] Interval times(Interval window) const {
    return frozen_at ? Interval{*frozen_at, *frozen_at} : window;
  }
};

/// The slop that applies.
inline double slop_in(const Settings& settings) {
  return settings.first == First::penetration ? settings.slop : 0;
}

template <class Impact>
void make_a_miss(Impact& impact, const Settings& settings) {
  impact.status = Status::miss;
  impact.t_safe = settings.window.hi;
}

enum class Wanted : std::uint8_t { first, any };

/// The path that holds a body throughout a window, and all within `separation` of it.
inline SweptBox path_of(const PieceSet& shape, const Path& path, Interval window, double separation) {
  if (shape.has_half_space) return SceneIndex::everywhere;
  SweptBox box = path.swept_box(shape, window);
  box.half = box.half + all_axes(inflated(separation));
  return box;
}

}  // namespace osculate::detail::scene
