#pragma once

// The hulls of a shape, for code that draws them.

#include <osculate/space/shape.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

namespace osculate::detail::rigid3d {

using HullFaceVisitor = std::function<void(std::size_t part, std::span<const std::uint32_t> corners)>;

/// Calls `visit` with each face of each convex hull. The corners are numbers in `Part::vertices`, and go
/// anticlockwise as seen from outside. A point or a segment counts as one face, of one or two corners.
void visit_hull_faces(const space::Shape& shape, const HullFaceVisitor& visit);

}  // namespace osculate::detail::rigid3d
