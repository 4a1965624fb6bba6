#pragma once

// A solid mesh can hold the other body without touching it, which no test of its triangles sees.

#include "ccd/rigid3d/advance/allowance.hpp"
#include "ccd/rigid3d/advance/relative_path.hpp"

namespace osculate::detail::rigid3d {

/// Whether one vertex of each convex part and of each shell is proved to be outside the other body's solid
/// meshes, at the window's start.
[[nodiscard]] bool starts_outside_meshes(const RelativePath& path, Allowance& allowance);

}  // namespace osculate::detail::rigid3d
