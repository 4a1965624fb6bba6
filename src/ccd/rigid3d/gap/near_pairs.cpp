#include "ccd/rigid3d/gap/near_pairs.hpp"

namespace osculate::detail::rigid3d {
namespace {

using Boxes = std::array<const BoxNode*, 2>;

Boxes boxes_of(const BodyPair& bodies, NodePair nodes) {
  return {&bodies.shape(0).hierarchy().nodes[nodes[0]], &bodies.shape(1).hierarchy().nodes[nodes[1]]};
}

/// A unit vector that is fixed in the `owner`, and points towards the other body.
struct BoxAxis {
  int owner = 0;
  Vec3 direction;
};

/// Of the boxes' own axes, their cross products, and the direction between their centres, the one with the
/// widest gap. The choice needs no proof. The axis turns with the larger box.
BoxAxis best_box_axis(const Boxes& boxes, const VectorModel& between, const MotionBounds& bounds) {
  std::array<Vec3, 6> axes;
  for (std::size_t i = 0; i < 6; ++i) axes[i] = bounds.to_world(i < 3 ? 0 : 1, boxes[i / 3]->axis(i % 3));
  const auto [a, b] = std::pair(boxes[0]->half, boxes[1]->half);
  const std::array half{a.x, a.y, a.z, b.x, b.y, b.z};
  Vec3 best{1, 0, 0};
  double widest = -infinity;
  const auto consider = [&](Vec3 n) {
    double gap = std::abs(dot(n, between.value)) - std::abs(dot(n, between.slope));
    for (std::size_t i = 0; i < 6; ++i) gap -= half[i] * std::abs(dot(n, axes[i]));
    if (gap > widest) std::tie(widest, best) = std::pair(gap, n);
  };
  for (const Vec3 axis : axes) consider(axis);
  consider(unit(between.value));
  for (std::size_t i = 0; i < 9 && widest <= 0; ++i) consider(unit(cross(axes[i / 3], axes[3 + i % 3])));
  const int owner = boxes[1]->size() > boxes[0]->size() ? 1 : 0;
  return {owner, unit(bounds.to_body(owner, (dot(best, between.value) < 0) == (owner == 0) ? -best : best))};
}

}  // namespace

std::vector<NodePair> root_pairs(const BodyPair& bodies) {
  std::vector<NodePair> pairs;
  for (std::uint32_t i = 0; i < bodies.shape(0).hierarchy().root_count; ++i) {
    for (std::uint32_t j = 0; j < bodies.shape(1).hierarchy().root_count; ++j) pairs.push_back({i, j});
  }
  return pairs;
}

std::optional<PiecePair> pieces_of(const BodyPair& bodies, NodePair nodes) {
  const auto [a, b] = boxes_of(bodies, nodes);
  if (a->is_leaf == 0 || b->is_leaf == 0) return std::nullopt;
  return PiecePair{a->index, b->index};
}

std::array<NodePair, 2> children_of(const BodyPair& bodies, NodePair nodes) {
  const Boxes boxes = boxes_of(bodies, nodes);
  const bool splits_b =
      boxes[0]->is_leaf != 0 || (boxes[1]->is_leaf == 0 && boxes[1]->size() > boxes[0]->size());
  const std::size_t body = splits_b ? 1 : 0;
  std::array children{nodes, nodes};
  children[0][body] = boxes[body]->index;
  children[1][body] = boxes[body]->index + 1U;
  return children;
}

// As for two pieces, the gap along an axis is that of the centres, less how far each box sticks out. For the
// axis's owner that is constant. For the other box it changes by at most its size times the swing of the
// axis.
NodeGap gap_of_nodes(const BodyPair& bodies, NodePair nodes, const MotionBounds& motion_bounds, Vec3 shift) {
  bodies.budget().spend(3);
  const Boxes boxes = boxes_of(bodies, nodes);
  const VectorModel between = motion_bounds.point(1, boxes[1]->centre) -
                              motion_bounds.point(0, boxes[0]->centre) + VectorModel{shift};
  std::optional<BoxAxis> axis;
  double top = 0;
  for (const int body : {0, 1}) {
    const std::span<const Polytope> convex = bodies.shape(body).convex_pieces();
    const std::uint32_t piece = boxes[body]->index;
    if (boxes[body]->is_leaf == 0 || piece >= convex.size() || !convex[piece].half_space) continue;
    axis = BoxAxis{body, convex[piece].faces[0].normal};
    top = convex[piece].faces[0].offset + (convex[piece].radius - bodies.shape(body).least_rounding());
    top += 8 * roundoff * (std::abs(convex[piece].faces[0].offset) + convex[piece].radius);
  }
  if (!axis) axis = best_box_axis(boxes, between, motion_bounds);
  const auto [owner, direction] = *axis;
  const BoxNode& own = *boxes[owner];
  const BoxNode& other = *boxes[1 - owner];
  const Vec3 back = motion_bounds.to_body(1 - owner, motion_bounds.to_world(owner, direction));
  const double sizes = own.size() + other.size();
  const double rounding =
      bodies.shape(0).least_rounding() + bodies.shape(1).least_rounding() + bodies.separation();
  const ScalarModel extents{own.extent(direction) + other.extent(back) + rounding, 0,
                            other.size() * motion_bounds.swing(owner, direction) +
                                32 * roundoff * (sizes + rounding) + underflow_pad};
  const Interval gap =
      range_of(dot(motion_bounds.direction(owner, direction), owner == 0 ? between : -between) - extents -
               ScalarModel{top});
  // Halving a span cannot narrow the part of the bound that comes from rounding.
  const double largest = std::max(own.size(), other.size()) + rounding;
  return {gap.lo, radius(gap) > largest + 64 * motion_bounds.rotation_error() * (between.size() + largest)};
}

bool all_near_pairs(const BodyPair& bodies, const MotionBounds& motion_bounds, const double& reach,
                    const std::function<bool(PiecePair)>& visit, Vec3 shift) {
  if (bodies.is_one_pair_of_pieces()) return visit({0, 0});
  std::vector<std::pair<double, NodePair>> stack;
  const auto push = [&](NodePair nodes) {
    stack.emplace_back(gap_of_nodes(bodies, nodes, motion_bounds, shift).least, nodes);
  };
  for (const NodePair roots : root_pairs(bodies)) push(roots);
  while (!stack.empty()) {
    const auto [least, nodes] = stack.back();
    stack.pop_back();
    if (least > reach) continue;
    if (const std::optional<PiecePair> pair = pieces_of(bodies, nodes)) {
      if (!visit(*pair)) return false;
      continue;
    }
    for (const NodePair child : children_of(bodies, nodes)) push(child);
    if (stack.rbegin()[0].first > stack.rbegin()[1].first) std::swap(stack.rbegin()[0], stack.rbegin()[1]);
  }
  return true;
}

}  // namespace osculate::detail::rigid3d
