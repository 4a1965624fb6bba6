#include "geometry/hierarchy.hpp"

#include "geometry/planar.hpp"
#include "numeric/rounding.hpp"

#include <algorithm>

namespace osculate::detail {
namespace {

Vec2 centre(const Capsule& capsule) { return 0.5 * (capsule.from + capsule.to); }

/// The direction in which the capsules' ends spread most. Any direction would be correct.
Vec2 principal_axis(std::span<const Capsule> capsules) {
  Vec2 mean;
  for (const Capsule& c : capsules) mean = mean + centre(c) * (1.0 / static_cast<double>(capsules.size()));
  double size = DBL_MIN;
  for (const Capsule& c : capsules) size = std::max({size, taxicab(c.from - mean), taxicab(c.to - mean)});
  Vec2 doubled;  // Squaring a complex number doubles its angle, so opposite ends add up.
  for (const Capsule& c : capsules) {
    for (const Vec2 end : {c.from, c.to}) {
      const Vec2 arm = (end - mean) * (1 / size);
      doubled = doubled + rotated(arm, arm);
    }
  }
  doubled = unit(doubled);
  return doubled.x >= 0 ? unit({1 + doubled.x, doubled.y}) : unit({doubled.y, 1 - doubled.x});
}

void build(std::span<Node> leaves, std::size_t at, std::vector<Node>& nodes, std::vector<Capsule>& scratch) {
  if (leaves.size() == 1) {
    nodes[at] = leaves[0];
    return;
  }
  scratch.clear();
  double rounding = 0;
  for (const Node& leaf : leaves) {
    scratch.push_back(leaf.bound);
    rounding = std::max(rounding, leaf.rounding);
  }
  const auto first_child = static_cast<std::uint32_t>(nodes.size());
  nodes[at] = make_leaf(enclose(scratch), rounding, first_child, false);
  nodes[at].leaf = false;

  // Halve along the way in which the leaves' centres spread, which for a fan of slivers is not their own.
  for (Capsule& c : scratch) c = {centre(c), centre(c), 0};
  const Vec2 axis = principal_axis(scratch);
  const std::size_t half = leaves.size() / 2;
  std::nth_element(leaves.begin(), leaves.begin() + static_cast<std::ptrdiff_t>(half), leaves.end(),
                   [axis](const Node& a, const Node& b) {
                     return dot(axis, centre(a.bound)) < dot(axis, centre(b.bound));
                   });
  nodes.resize(nodes.size() + 2);
  build(leaves.first(half), first_child, nodes, scratch);
  build(leaves.subspan(half), first_child + 1, nodes, scratch);
}

}  // namespace

Capsule enclose(std::span<const Capsule> capsules) {
  const Vec2 axis = principal_axis(capsules);
  const Vec2 origin = capsules[0].from;
  Vec2 least{infinity, infinity};
  Vec2 most = -least;
  for (const Capsule& c : capsules) {
    for (const Vec2 end : {c.from, c.to}) {
      const Vec2 p = unrotated(end - origin, axis);
      least = {std::min(least.x, p.x), std::min(least.y, p.y)};
      most = {std::max(most.x, p.x), std::max(most.y, p.y)};
    }
  }
  // The caps of a stubby capsule would stick far out, so draw its ends in.
  const Vec2 half = 0.5 * (most - least);
  const double reach = half.x < 2 * half.y ? std::max(0.0, half.x - half.y) : half.x;
  const Vec2 mid = origin + rotated(least + half, axis);
  Capsule result{mid - reach * axis, mid + reach * axis, 0};

  // The choice above needs no proof; this measurement does. `foot` is within 4u of the coordinates' size
  // from a point of the segment, and the distance to it errs by 4u of itself.
  double size = taxicab(result.from) + taxicab(result.to);
  for (const Capsule& c : capsules) {
    for (const Vec2 end : {c.from, c.to}) {
      const Vec2 foot = mid + std::clamp(dot(end - mid, axis), -reach, reach) * axis;
      result.thickness = std::max(result.thickness, length(end - foot) + c.thickness);
    }
  }
  size += result.thickness;
  result.thickness += 16 * roundoff * size + underflow_pad;
  return result;
}

Node make_leaf(Capsule bound, double rounding, std::uint32_t item, bool half_plane) {
  return {bound,     unit(bound.to - bound.from), length(bound.to - bound.from), rounding, item, true,
          half_plane};
}

std::vector<std::uint32_t> build_hierarchy(std::vector<Node> leaves, std::vector<Node>& nodes) {
  std::vector<std::uint32_t> roots;
  for (const Node& leaf : leaves) {
    if (!leaf.half_plane) continue;
    roots.push_back(static_cast<std::uint32_t>(nodes.size()));
    nodes.push_back(leaf);
  }
  std::erase_if(leaves, [](const Node& leaf) { return leaf.half_plane; });
  // One long sliver among many small pieces would make every node above it long. So a large shape gets a tree
  // for each class of sizes, which are 16 apart.
  double largest = 0;
  for (const Node& leaf : leaves) largest = std::max(largest, leaf.size());
  std::vector<Capsule> scratch;
  for (std::span<Node> rest = leaves; !rest.empty(); largest /= 16) {
    const bool last = rest.size() <= 32 || roots.size() >= 6 || largest == 0;
    const auto smaller = std::partition(rest.begin(), rest.end(),
                                        [&](const Node& leaf) { return last || leaf.size() > largest / 16; });
    if (smaller == rest.begin()) continue;
    roots.push_back(static_cast<std::uint32_t>(nodes.size()));
    nodes.emplace_back();
    build({rest.begin(), smaller}, roots.back(), nodes, scratch);
    rest = {smaller, rest.end()};
  }
  return roots;
}

}  // namespace osculate::detail
