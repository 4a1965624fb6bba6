#pragma once

// The depth of two cores that overlap, by the expanding polytope algorithm (EPA). It grows a closed surface
// of triangles about the origin, with its corners in the Minkowski difference a - b. docs/space-filter.md has
// the proofs.

#include "ccd/rigid3d/advance/hit_proof.hpp"

namespace osculate::detail::rigid3d {

/// The signed distance of two cores, and the unit vector along which it is their gap, in the frame of a.
struct CoreGap {
  double value;
  Vec3 normal;
};

/// The gap of the cores along a unit vector, within εL. For a half-space the vector must be its normal.
[[nodiscard]] OSCULATE_SHARED double gap_along(const Approach& approach, Vec3 axis);

/// The gap of cores that overlap, within 4εL. Returns nothing if they are not proved to, or if two directions
/// are equally good but for rounding.
/// @pre Neither part is a half-space.
[[nodiscard]] OSCULATE_SHARED std::optional<CoreGap> gap_of_overlap(const Approach& approach);

/// Whether the cores overlap by more than `depth` in every direction but the normal of the features in
/// `tops`. Each vertex of b may be up to `shift` from its computed place.
/// @pre Neither part is a half-space. The features stay exposed, and together they span a plane.
[[nodiscard]] OSCULATE_SHARED bool has_no_other_exit(const Approach& approach,
                                                     const std::array<TopVertices, 2>& tops, double depth,
                                                     double shift);

}  // namespace osculate::detail::rigid3d
