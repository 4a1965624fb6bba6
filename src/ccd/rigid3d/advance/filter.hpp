#pragma once

// The first stage of a query in space: conservative advancement in doubles. docs/space-filter.md has the proofs.

#include <osculate/space.hpp>

#include <optional>

namespace osculate::detail::rigid3d {

/// Writes the answer to `impact` and returns nothing, if the filter can prove one. Otherwise it leaves `impact`
/// alone, and returns a time `t`: the bodies are proved to be apart, or with a slop shallower than it allows,
/// from the window's start up to and including `t`. If `t` is the window's start, nothing is proved.
///
/// It takes any input, and proves nothing of a query that is invalid. It allocates no memory.
[[nodiscard]] std::optional<double> run_filter(const space::Body& a, const space::Body& b,
                                               const Settings& settings, space::Impact& impact);

}  // namespace osculate::detail::rigid3d
