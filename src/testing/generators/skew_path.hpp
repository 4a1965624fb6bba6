#pragma once

// Motions with a tangency of any order, for two bodies that spin about axes that are not parallel.
//
// Both bodies are upright at h = 0, and y is up. Body a spins at α about the origin, by the rotation A(h).
// Body b spins at β, by B(h), and its centre is at d(h) = p + v h + g h²/2. Its point r touches a at
// s = p + r. The gap has the sign of
//
//     F(h) = n(h) · (d + B r - A s).
//
// For a vertex on a face, r is the vertex and n = A y is the face's normal. For two edges, a's edge runs
// through s along z, b's runs through r along a vector f whose x is 1, and n = A z × B f. Lowering a's
// feature by δ adds δ w to F, where w = n · A y. That is 1 for a face.
//
// Each derivative of F at 0 is linear in the twelve coordinates of p, v, g and r. So for whole spins, the
// derivatives below a wanted order vanish on a lattice of those coordinates.

#include "testing/generators/rise.hpp"

#include <osculate/vec3.hpp>

#include <array>

namespace osculate::detail {

struct SkewPath {
  Vec3 alpha{};
  Vec3 beta{};
  std::optional<Vec3> edge{};     ///< f. It is unset for a vertex on a face.
  std::array<Vec3, 4> vectors{};  ///< p, v, g and r.
  /// For |h| up to this, the rise is monotone, b turns by at most 3/4 of a radian against a, and r moves by
  /// at most 1/4 in the frame of a.
  double reach = 0;
};

struct SkewTangency {
  SkewPath path;
  Rise rise;
};

/// The path's coordinates are below 2, and are whole multiples of `scale` times 2^-36. It is empty if the
/// choices lead to no such path.
[[nodiscard]] std::optional<SkewTangency> draw_skew_tangency(int order, double scale, ChoiceSequence& draw);

}  // namespace osculate::detail
