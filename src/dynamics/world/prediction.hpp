#pragma once

// The narrow phase: what the certified collision queries prove about two bodies' present paths.

#include "dynamics/world/contact_manifold.hpp"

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

/// Looks from now until one of the two paths ends. @pre a < b. @throws Error if a query is refused.
[[nodiscard]] Prediction predict_contact(WorldState& state, std::uint32_t a, std::uint32_t b);

/// How long two bodies are proved to stay within their allowed depth, or nothing if that is all of `time`.
/// The motions start now. The proof does not rely on the contact points.
/// @throws Error if a query is refused.
[[nodiscard]] std::optional<double> time_to_max_depth(WorldState& state, std::uint32_t a, const Motion& of_a,
                                                      std::uint32_t b, const Motion& of_b, double time);

/// Checks two bodies at the start of a run, and moves one out of the other's skin.
/// @throws Error if they overlap by more than half their allowed depth.
void prepare_start(WorldState& state, std::uint32_t a, std::uint32_t b);

/// Such as "bodies 3 and 7".
[[nodiscard]] std::string name_pair(std::uint32_t a, std::uint32_t b);
/// A number for a message, to six digits.
[[nodiscard]] std::string format_number(double x);

}  // namespace osculate::world::detail
