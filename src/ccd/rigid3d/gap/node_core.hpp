#pragma once

// The nodes of a hierarchy as convex sets, and their nearest points by GJK.

#include "ccd/rigid3d/gap/near_pairs.hpp"
#include "ccd/rigid3d/motion/sag.hpp"

namespace osculate::detail::rigid3d {

/// A convex set that holds a node once it is rounded by `radius`: the core of a leaf's piece, or else the
/// node's box. It makes no `Polytope` of a triangle, which would cost more than measuring it.
class NodeCore {
 public:
  NodeCore(const ShapeData& shape, const BoxNode& node);
  NodeCore(const ShapeData& shape, std::uint32_t piece) { take_piece(shape, piece); }

  /// A half-space has no points, and its anchor is the frame's origin.
  [[nodiscard]] PointSet corners() const {
    return {anchor_, base_, convex_ != nullptr ? std::span(convex_->vertices) : std::span(own_).first(count_),
            size_};
  }
  [[nodiscard]] Vec3 anchor() const { return anchor_; }
  [[nodiscard]] double size() const { return size_; }
  [[nodiscard]] double radius() const { return radius_; }
  /// The boundary, if the core is a half-space.
  [[nodiscard]] const Polytope::Face* plane() const {
    return convex_ != nullptr && convex_->half_space ? convex_->faces.data() : nullptr;
  }
  /// From the anchor to the corner that is furthest along a direction. @pre The core is no half-space.
  [[nodiscard]] Vec3 support(Vec3 direction, BudgetMeter& budget) const;

 private:
  void take_piece(const ShapeData& shape, std::uint32_t piece);

  const Polytope* convex_ = nullptr;
  std::array<Vec3, 8> own_;
  std::size_t count_ = 0;
  Vec3 anchor_;
  Vec3 base_;
  double size_ = 0;
  double radius_ = 0;
};

using NodeCores = std::array<NodeCore, 2>;

[[nodiscard]] NodeCores cores_of(const BodyPair& bodies, NodePair nodes);

/// How two cores lie at one instant. Only `error` is proved.
struct CoreDistance {
  double apart = 0;  ///< 0 if they meet.
  double error = 0;  ///< The cores are no further apart than the sum of these two.
  Vec3 normal;  ///< The unit vector between their nearest points, in the world and from body 0 to body 1.
};

/// A good `guess` of the normal saves time. If `points` is given, it gets the nearest point of each core, in
/// the frame of its body.
[[nodiscard]] CoreDistance core_distance(const NodeCores& cores, const MotionBounds& now, Vec3 guess,
                                         BudgetMeter& budget, std::array<Vec3, 2>* points = nullptr);

/// A proved lower bound on the gap of two cores along a `normal` from `core_distance`.
[[nodiscard]] double least_gap_along(const NodeCores& cores, const MotionBounds& now, Vec3 normal,
                                     BudgetMeter& budget);

}  // namespace osculate::detail::rigid3d
