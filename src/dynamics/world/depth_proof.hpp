#pragma once

// Proves that two bodies stay within their allowed depth throughout a step. docs/world-proofs.md has the
// derivation.

#include "dynamics/world/separating_axes.hpp"

namespace osculate::world::detail {

/// A body on its path through a step, with its frames at the step's start, middle and end.
struct SteppedBody {
  const WorldBody& body;
  const Path& path;
  std::array<const Frame*, 3> frames;
};

/// Proves that the gap outside the skin stays above `floor`, which is negative, and returns whether it could.
/// The proof does not rely on the contact points, nor on `hint`, which is an axis to try first for two convex
/// bodies. @throws Error if a query is refused.
[[nodiscard]] bool prove_depth(const SteppedBody& a, const SteppedBody& b, double floor,
                               const std::optional<SeparatingAxis>& hint, Tally& tally);

}  // namespace osculate::world::detail
