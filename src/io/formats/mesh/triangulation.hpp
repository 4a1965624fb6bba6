#pragma once

#include "io/formats/mesh/polygon_mesh.hpp"

#include <osculate/space/shape.hpp>

namespace osculate::io {

/// Cuts each face of n corners into n - 2 triangles that cover it exactly, and keep its winding and its
/// sides. A strictly convex face becomes the fan about its first corner. A face that is not flat is cut as it
/// is seen along the axis nearest to its normal.
///
/// @throws Error if a face of more than four corners crosses itself so that it cannot be cut, or if the work
/// is over the `Budget`.
[[nodiscard]] std::vector<space::Triangle> triangulate(const PolygonMesh& mesh);

}  // namespace osculate::io
