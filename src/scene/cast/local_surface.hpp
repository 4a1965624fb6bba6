#pragma once

// The surface of the scene around one point: which faces meet there, and which of them are hidden in a seam.
// It is measured in doubles, and pieces within rounding of each other count as joined.

#include "scene/index/scene_index.hpp"

#include <boost/container/small_vector.hpp>

namespace osculate::detail::scene {

/// A place where a body has hit the scene.
struct HitPlace {
  std::uint32_t body = 0;
  double t = 0;
  Vec3 point;
  Vec3 normal;  ///< Out of the scene.
  /// The pieces and faces within this distance of the point count as meeting there.
  double radius = 0;
  Vec3 mover;  ///< The middle of the body that was cast.
};

struct LocalSurface {
  /// The direction that leads away from all the open faces. It is zero if there is none.
  [[nodiscard]] Vec3 way_out() const;

  /// The different outward normals of the faces there that no other piece covers. If there is only one piece
  /// with one face there, it is empty.
  boost::container::small_vector<Vec3, 4> normals;
  /// Whether two bodies, or two parts of one, meet there.
  bool is_seam = false;
  /// Whether the hit's normal is none of the surface: it is no open face's, and a piece there reaches out
  /// past it.
  bool is_ghost = false;
  double seam_width = 0;
};

/// Looks at all the bodies that stand still, or if the body that was hit moves, at that one alone.
[[nodiscard]] LocalSurface surface_at(const SceneIndex& scene, const BodyFilter& filter,
                                      const HitPlace& place);

}  // namespace osculate::detail::scene
