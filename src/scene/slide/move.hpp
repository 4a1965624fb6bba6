#pragma once

// A whole call of `move_and_slide`, in either dimension.

#include "scene/slide/slide.hpp"

#include <vector>

namespace osculate::detail::scene {

/// The members of `MoveSettings`, once they are checked.
struct MoveRules {
  Interval window;
  double slop;
  double separation;
  const BodyFilter& filter;
  Slopes slopes;
  double step_height;
  double snap_distance;
};

struct Move {
  Vec3 position;
  Vec3 velocity;
  std::optional<SurfaceContact> floor;
  bool is_crushed = false;
  SurfaceContacts hits;
};

/// @throws Error if the move is over its budget. @pre The shape has no half-space.
[[nodiscard]] Move move_and_slide(const SceneIndex& scene, const PieceSet& shape, const Path& path,
                                  const MoveRules& rules);

}  // namespace osculate::detail::scene
