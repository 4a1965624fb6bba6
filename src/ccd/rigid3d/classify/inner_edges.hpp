#pragma once

// The inner edges and vertices of a mesh, at which triangles meet. Each triangle alone has normals there that
// the mesh has not, and a body that is stopped by one of them suffers a *ghost collision*.

#include "ccd/rigid3d/classify/interior.hpp"

namespace osculate::detail::rigid3d {

/// Whether an axis on which two pieces touch is no normal of their meshes, with `normal` as its unit vector
/// from body 0 to body 1. `holders` has the smallest feature of each piece that holds the contact.
[[nodiscard]] bool is_ghost_normal(Snapshot& now, MeshInterior& interior, const Axis& axis, Vec3 normal,
                                   const std::array<space::Feature, 2>& holders);

/// Whether a point that touches a triangle of a surface, at an inner edge or vertex, is proved to stay on one
/// side of the surface. `touches` has all the pairs that touch.
[[nodiscard]] bool stays_on_one_side(Snapshot& now, MeshInterior& interior, const PairTouch& touch,
                                     std::span<const PairTouch> touches);

}  // namespace osculate::detail::rigid3d
