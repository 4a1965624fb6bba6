#pragma once

// The inner edges and vertices of a mesh, at which triangles meet. Each triangle alone has normals there that
// the mesh has not, and a body that is stopped by one of them suffers a *ghost collision*.

#include "ccd/rigid3d/classify/interior.hpp"

namespace osculate::detail::rigid3d {

/// What a normal of two pieces is to the meshes that they belong to.
enum class NormalKind : std::uint8_t {
  supporting,  ///< No neighbouring triangle is ahead along it.
  in_crease,   ///< One is, but it is the normal of a triangle itself.
  ghost,       ///< It is none of the meshes' normals.
};

/// `normal` is a unit vector from body 0 to body 1, along which the pieces touch. `holders` has the smallest
/// feature of each that holds the contact.
[[nodiscard]] NormalKind kind_of_normal(Snapshot& now, MeshInterior& interior, const PairTouch& touch,
                                        Vec3 normal, const std::array<space::Feature, 2>& holders);

/// Whether a point that touches a triangle of a surface, at an inner edge or vertex, is proved to stay on one
/// side of the surface. `touches` has all the pairs that touch.
[[nodiscard]] bool stays_on_one_side(Snapshot& now, MeshInterior& interior, const PairTouch& touch,
                                     std::span<const PairTouch> touches);

/// If a segment or a polygon slides flat on a surface, and at a fold goes behind the triangle that it meets:
/// that triangle's axis, and the gap along it just afterwards. Otherwise the axis is null.
[[nodiscard]] LeadingAxis sliding_past_fold(Snapshot& now, const PairTouch& touch,
                                            std::span<const PairTouch> touches);

}  // namespace osculate::detail::rigid3d
