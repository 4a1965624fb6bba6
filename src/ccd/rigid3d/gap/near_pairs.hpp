#pragma once

// Finds the pairs of pieces that may be near each other, by descending the hierarchies of both bodies.

#include "ccd/rigid3d/gap/body_pair.hpp"

#include <functional>

namespace osculate::detail::rigid3d {

/// The number of a node of each body's hierarchy.
using NodePair = std::array<std::uint32_t, 2>;

/// Each root of one hierarchy with each of the other.
[[nodiscard]] std::vector<NodePair> root_pairs(const BodyPair& bodies);
/// The two pieces, if both nodes are leaves.
[[nodiscard]] std::optional<PiecePair> pieces_of(const BodyPair& bodies, NodePair nodes);
/// The two pairs in which the larger node is replaced by its children. @pre One node is no leaf.
[[nodiscard]] std::array<NodePair, 2> children_of(const BodyPair& bodies, NodePair nodes);

struct NodeGap {
  /// A lower bound throughout the span on the gap of any two of the nodes' pieces, which is their signed
  /// distance less their radii and the separation.
  double least;
  /// Whether the motion in the span costs the bound more than the size of the boxes does.
  bool is_blurred;
};

/// Body 1 is first moved by `shift`, in the world.
[[nodiscard]] NodeGap gap_of_nodes(const BodyPair& bodies, NodePair nodes, const MotionBounds& motion_bounds,
                                   Vec3 shift = {});

/// Calls `visit` with each pair of pieces whose gap may be at most `reach` in the span, nearer boxes first,
/// until it returns false. `visit` may lower `reach`. Returns whether it never returned false.
bool all_near_pairs(const BodyPair& bodies, const MotionBounds& motion_bounds, const double& reach,
                    const std::function<bool(PiecePair)>& visit, Vec3 shift = {});

}  // namespace osculate::detail::rigid3d
