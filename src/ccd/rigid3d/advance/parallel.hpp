#pragma once

// Exact tests of whether features of two bodies are parallel, or line up, at all times. A *coordinate* is 0,
// 1 or 2 for x, y or z.

#include "ccd/rigid3d/advance/hit_proof.hpp"

namespace osculate::detail::rigid3d {

/// The corners of a feature of each body. The boundary of a half-space has none.
using CornerLists = std::array<std::span<const std::uint32_t>, 2>;

OSCULATE_SHARED inline double coordinate(Vec3 v, int k) { return k == 0 ? v.x : k == 1 ? v.y : v.z; }

/// Whether every other coordinate of the vector is zero.
OSCULATE_SHARED inline bool is_along(Vec3 v, int k) {
  return coordinate(v, (k + 1) % 3) == 0 && coordinate(v, (k + 2) % 3) == 0;
}

/// Whether the body's own axis of that coordinate is the world's at all times.
[[nodiscard]] OSCULATE_SHARED bool is_upright(ConstantSpin motion, int k);

/// The coordinate that is the same throughout a face, if there is one.
[[nodiscard]] OSCULATE_SHARED std::optional<int> level_coordinate(const SupportTable& part,
                                                                  std::span<const std::uint32_t> face);

/// Whether an edge or a face is proved to be parallel to the feature of the body `owner`, at all times.
/// @pre The owner's feature is a face, or both are edges.
[[nodiscard]] OSCULATE_SHARED bool stay_parallel(const Approach& approach, const CornerLists& corners,
                                                 int owner);

/// Whether a point of each body, given in that body's frame, is proved to have the same coordinate in the
/// frame of a at all times. If so, the bodies also have the same orientation at all times.
[[nodiscard]] OSCULATE_SHARED bool stay_in_line(const Approach& approach, const std::array<Vec3, 2>& points,
                                                int k);

}  // namespace osculate::detail::rigid3d
