#pragma once

// A shape's record as convex sets about its centre of rotation. A hull counts as a forest whose roots are
// leaves.

#include "gpu/rigid2d/convex.hpp"
#include "gpu/rigid2d/records.hpp"

namespace osculate::detail::device {

enum class Tree : std::uint8_t { outline, solid };

class PlacedShape {
 public:
  OSCULATE_PORTABLE PlacedShape(const ShapeRecord& record, const Vec2& centre)
      : hull_(record.hull), forest_(record.forest), origin_{centre.x, centre.y} {}

  OSCULATE_PORTABLE std::uint32_t root_count(Tree tree) const {
    if (forest_ == nullptr) return tree == Tree::solid ? 1 : hull_.count;
    return (tree == Tree::solid ? forest_->solid : forest_->outline).count;
  }
  OSCULATE_PORTABLE std::uint32_t root(Tree tree, std::uint32_t i) const {
    return forest_ == nullptr ? i : (tree == Tree::solid ? forest_->solid : forest_->outline).nodes[i];
  }
  OSCULATE_PORTABLE bool is_leaf(std::uint32_t node) const {
    return forest_ == nullptr || forest_->nodes[node].leaf;
  }
  /// Of a leaf, its face or piece. Otherwise its first child; the second follows.
  OSCULATE_PORTABLE std::uint32_t item(std::uint32_t node) const {
    return forest_ == nullptr ? node : forest_->nodes[node].item;
  }

  /// A leaf gives its face or its piece exactly.
  OSCULATE_PORTABLE ConvexSet bound(Tree tree, std::uint32_t node) const {
    if (!is_leaf(node)) {
      const NodeRecord& inner_node = forest_->nodes[node];
      return {arm(inner_node.from.x, inner_node.from.y), arm(inner_node.to.x, inner_node.to.y),
              inner_node.thickness};
    }
    const PieceRecord owner = tree == Tree::solid ? piece(item(node)) : piece_of(item(node));
    const std::uint32_t first = tree == Tree::solid ? owner.first : item(node);
    const std::uint32_t next = first + 1 == owner.first + owner.count ? owner.first : first + 1;
    const int count = tree == Tree::solid ? static_cast<int>(owner.count) : 2;
    return {corner(first), corner(next),    owner.radius, count, hull_.corners.from(static_cast<int>(first)),
            origin_,       owner.half_plane};
  }

  OSCULATE_PORTABLE PieceRecord piece_of(std::uint32_t face) const {
    return piece(forest_ == nullptr ? 0 : forest_->piece_of_face[face]);
  }
  OSCULATE_PORTABLE Vector origin() const { return origin_; }

 private:
  OSCULATE_PORTABLE Vector corner(std::uint32_t i) const {
    const HullCorner at = hull_.corners[static_cast<int>(i)];
    return arm(at.x, at.y);
  }
  OSCULATE_PORTABLE Vector arm(double x, double y) const { return Vector{x, y} - origin_; }
  OSCULATE_PORTABLE PieceRecord piece(std::uint32_t i) const {
    if (forest_ != nullptr) return forest_->pieces[i];
    return {0, static_cast<std::uint32_t>(hull_.count), hull_.radius, hull_.half_plane};
  }

  const Hull& hull_;
  const Forest* forest_;
  Vector origin_;
};

}  // namespace osculate::detail::device
