#pragma once

// The shortest translation that frees two bodies, by brute force. Every edge is tried with every vertex, and
// every such border with every other. Nothing is cut into pieces.

#include <osculate/query.hpp>

namespace osculate::oracle {

/// At t = 0, for bodies with whole coordinates, no radius and no angle. Each candidate is a fraction, and is
/// tested exactly, by the state of the bodies when they are scaled by its denominator.
/// Infinite if no translation up to `most` frees them.
[[nodiscard]] double lattice_depth(const Query& query, double most);

/// At t = 0, for any bodies in general position, in plain doubles. The bodies are kept 1e-9 further apart
/// than they need be. Infinite if no translation up to `most` does that.
[[nodiscard]] double general_depth(const Query& query, double most);

}  // namespace osculate::oracle
