#pragma once

// The shortest move that takes a point or a sphere out of a body of several pieces.

#include "ccd/rigid3d/classify/snapshot.hpp"
#include "ccd/rigid3d/depth/move.hpp"

namespace osculate::detail::rigid3d {

/// Improves on the move `known`, which separates the bodies. @pre The shape of `body` is one point or sphere.
[[nodiscard]] Move shortest_move_of_sphere(Snapshot& now, int body, Move known);

}  // namespace osculate::detail::rigid3d
