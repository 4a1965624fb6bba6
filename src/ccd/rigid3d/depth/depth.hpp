#pragma once

// How deep two bodies in space are in each other at one instant. The allowed depth of a slop plays no part.

#include "ccd/rigid3d/depth/move.hpp"
#include "ccd/rigid3d/gap/body_pair.hpp"

#include <optional>

namespace osculate::detail::rigid3d {

struct PairDepth {
  PiecePair pair{};
  /// Contains the length of the shortest move that separates the two pieces. Its ends are not negative.
  Enclosure<Dyadic> depth;
  Vec3 normal;  ///< The direction of that move, for body 1.
};

/// The deepest pair of pieces at the local time `u`, to about `bits` bits of the bodies' size. It is empty if
/// no pair penetrates. @pre The bodies have no allowed depth.
[[nodiscard]] std::optional<PairDepth> deepest_pair(BodyPair& bodies, const Dyadic& u, int bits);

/// A move that separates the whole bodies at the local time `u`. It is the shortest if each body is convex,
/// if one is a point or a sphere, or if the move of the deepest pair of pieces separates the others too. If
/// no move is found, it is that pair's.
/// @pre The bodies penetrate, and have no allowed depth.
[[nodiscard]] Move separating_move(BodyPair& bodies, const Dyadic& u);

}  // namespace osculate::detail::rigid3d
