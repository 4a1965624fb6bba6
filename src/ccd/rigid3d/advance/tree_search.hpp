#pragma once

// The filter for meshes and for shapes of many parts, which descends both hierarchies in order of time.
// docs/mesh-filter.md has the proofs.

#include <osculate/space.hpp>

namespace osculate::detail::rigid3d {

/// As `run_filter`, for any two shapes. It proves nothing with a slop.
/// @pre The caller holds a `DefaultEnvironment`.
[[nodiscard]] std::optional<double> search_trees(const space::Body& a, const space::Body& b,
                                                 const Settings& settings, space::Impact& impact);

}  // namespace osculate::detail::rigid3d
