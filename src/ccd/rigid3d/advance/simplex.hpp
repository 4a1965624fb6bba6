#pragma once

#include "ccd/rigid3d/advance/task.hpp"

namespace osculate::detail::rigid3d {

/// At least the signed distance of the cores, and at most 2.5εL more than the distance of the two points that
/// the simplex proposes.
[[nodiscard]] OSCULATE_SHARED double distance_above(const Simplex& simplex);

/// The greatest height of a point above a face of a solid. If it is not positive, it is the point's signed
/// distance.
[[nodiscard]] OSCULATE_SHARED double height_above(const PolytopeView& solid, Vec3 point);

}  // namespace osculate::detail::rigid3d
