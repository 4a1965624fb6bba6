#pragma once

#include "scene/index/scene_index.hpp"

namespace osculate::detail::scene {

/// A body at one time, rounded by a separation. It has no half-space.
struct PlacedBody {
  const PieceSet& shape;
  const Path& path;
  double t;
  double separation;
  double slop;  ///< A one-way body counts while the body is no deeper in it than this.
};

/// A short move that frees a body from all the standing bodies. There is none if `proposal` does that
/// already, or if none is found.
[[nodiscard]] std::optional<Vec3> exit_from_union(const SceneIndex& scene, const BodyFilter& filter,
                                                  const PlacedBody& body, Vec3 proposal = {});

}  // namespace osculate::detail::scene
