#pragma once

// The proof of a hit between two pieces, each a convex part or a triangle of a mesh.

#include "ccd/rigid3d/advance/relative_path.hpp"

namespace osculate::detail::rigid3d {

/// Writes a hit in the bracket that starts at the pose and returns true, if one feature of each piece is
/// proved to touch the other. The proof then holds for every pair of pieces that `has_contact` accepts, and
/// says nothing of the other pairs. `axis` is a unit vector near the normal.
[[nodiscard]] bool prove_hit_of_pieces(const RelativePath& path, const RelativePose& pose,
                                       std::array<std::uint32_t, 2> pieces, Vec3 axis, double safe,
                                       space::Impact& hit);

/// Whether each of two pieces has its body's feature of a contact.
[[nodiscard]] bool has_contact(const RelativePath& path, std::array<std::uint32_t, 2> pieces,
                               const space::Contact& contact);

}  // namespace osculate::detail::rigid3d
