#pragma once

// The first stage of a query in space: conservative advancement in doubles. docs/space-filter.md has the
// proofs.

#include <osculate/space.hpp>

#include <functional>
#include <optional>
#include <span>

namespace osculate::detail::rigid3d {

/// Writes the answer to `impact` and returns nothing, if the filter can prove one. Otherwise it leaves
/// `impact` alone, and returns a time `t`: the bodies are proved to be apart, or with a slop shallower than
/// it allows, from the window's start up to and including `t`. If `t` is the window's start, nothing is
/// proved.
///
/// It takes any input, and proves nothing of a query that is invalid. It allocates memory only for meshes and
/// shapes of many parts, and for more than four contacts.
[[nodiscard]] std::optional<double> run_filter(const space::Body& a, const space::Body& b,
                                               const Settings& settings, space::Impact& impact);

/// The same in portable code.
[[nodiscard]] std::optional<double> run_filter_portably(const space::Body& a, const space::Body& b,
                                                        const Settings& settings, space::Impact& impact);

/// Answers query `i` of a batch, for which `run_filter` would return `clear_until`.
using ExactStage = std::function<void(std::size_t i, double clear_until)>;

/// Runs the filter on many queries, one in each SIMD lane, and hands those that it cannot settle to `exact`.
/// It starts no more queries once there is a `reason_to_stop`. Returns how many it has started, all of which
/// are answered.
/// @pre The caller holds a `DefaultEnvironment`.
std::size_t run_filter_across_lanes(std::span<const space::Query> queries, std::span<space::Impact> results,
                                    const ExactStage& exact);

}  // namespace osculate::detail::rigid3d
