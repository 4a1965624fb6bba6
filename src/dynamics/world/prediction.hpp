#pragma once

// The narrow phase: what the certified collision queries prove about two bodies' present paths.

#include "dynamics/world/world_state.hpp"

#include <osculate/query.hpp>

namespace osculate::world::detail {

/// The next time at which two bodies must be looked at.
struct Prediction {
  double time = never;
  bool lasting = false;  ///< They sink into each other without parting, so they must take a step.
  /// Whether a query found the contact, so that `features` and `order` are set.
  bool classified = false;
  Features features = Features::vertex_edge;
  int order = 1;
};

/// The next contact of two bodies that collide. It looks from now until one of their paths ends.
/// @pre a < b. @throws Error if a query is refused. So do the functions below.
[[nodiscard]] Prediction predict_contact(const WorldState& state, std::uint32_t a, std::uint32_t b,
                                         Tally& tally);

/// For two bodies that pass through each other: when they next touch, or, if they are marked as overlapping,
/// when they are next the bound apart.
[[nodiscard]] double predict_overlap_change(const WorldState& state, std::uint32_t a, std::uint32_t b,
                                            Tally& tally);

/// The time up to which two convex shapes are proved to be at least `gap` apart. A negative gap is a depth.
/// Returns nothing if the proof covers the query's whole window.
[[nodiscard]] std::optional<double> time_to_gap(const Query& convex, double gap);

/// How deep two bodies are in each other now, if that is more than half of what they allow.
[[nodiscard]] std::optional<double> excess_depth(const WorldBody& a, const WorldBody& b, double now);

}  // namespace osculate::world::detail
