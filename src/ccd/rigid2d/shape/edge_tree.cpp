#include "ccd/rigid2d/shape/edge_tree.hpp"

#include "ccd/rigid2d/shape/hierarchy.hpp"
#include "ccd/rigid2d/shape/predicates.hpp"
#include "numeric/rounding.hpp"

#include <algorithm>
#include <bit>

namespace osculate::detail {
namespace {

struct LocatedPart {
  Vec2 position;
  std::uint32_t part;
};

/// Orders the parts as a k-d tree would, so that neighbours in the list are neighbours in the plane. Each run
/// is split across its longer side, at a power of two so that runs of equal parts fill whole blocks.
void sort_spatially(std::span<LocatedPart> run) {
  if (run.size() <= 2) return;
  const auto spread = [run](double Vec2::*axis) {
    const auto [least, most] =
        std::ranges::minmax(run, {}, [axis](const LocatedPart& p) { return p.position.*axis; });
    return most.position.*axis - least.position.*axis;
  };
  const auto axis = spread(&Vec2::x) > spread(&Vec2::y) ? &Vec2::x : &Vec2::y;
  const std::size_t cut = std::bit_floor(run.size() - 1);
  std::ranges::nth_element(run, run.begin() + static_cast<std::ptrdiff_t>(cut), {},
                           [axis](const LocatedPart& p) { return p.position.*axis; });
  sort_spatially(run.first(cut));
  sort_spatially(run.subspan(cut));
}

/// Sets the indices and the mask bits of entry `i` of a leaf, for one corner of an outline of `count`
/// corners.
void label_entry(CapsuleBlock& leaf, int i, std::uint32_t part, std::uint32_t corner, std::size_t count,
                 bool is_convex) {
  const auto mark = [i](std::uint8_t& bits, bool is_set) { bits |= is_set ? 1U << i : 0U; };
  leaf.part[i] = part;
  leaf.corner[i] = corner;
  mark(leaf.capsules, count != 2 || corner == 0);
  mark(leaf.castable, is_convex);
  mark(leaf.solid, count > 2);
  mark(leaf.first_edges, corner == 0);
  mark(leaf.last_edges, corner + 1 == count);
}

CapsuleBlock parent_of(std::span<const CapsuleBlock> blocks, std::size_t first, std::size_t count) {
  CapsuleBlock parent;
  parent.is_leaf = false;
  parent.first_child = static_cast<std::uint32_t>(first);
  parent.capsules = parent.castable = static_cast<std::uint8_t>((1U << count) - 1);
  for (std::size_t i = 0; i < count; ++i) {
    const CapsuleBlock& child = blocks[first + i];
    std::array<Capsule, CapsuleBlock::size> capsules;
    const int used = std::bit_width(static_cast<unsigned>(child.capsules | child.castable));
    for (int k = 0; k < used; ++k) capsules[k] = {child.from(k), child.to(k), child.radius[k]};
    const Capsule bound = enclose(std::span(capsules).first(used));
    parent.set(static_cast<int>(i), bound.from, bound.to, unit(bound.to - bound.from), bound.thickness);
  }
  return parent;
}

}  // namespace

void CapsuleBlock::set(int i, Vec2 from, Vec2 to, Vec2 tangent, double rounding) {
  from_x[i] = from.x;
  from_y[i] = from.y;
  to_x[i] = to.x;
  to_y[i] = to.y;
  tangent_x[i] = tangent.x;
  tangent_y[i] = tangent.y;
  radius[i] = rounding;
}

std::vector<CapsuleBlock> build_edge_tree(std::span<const Part> parts, std::span<const Outline> outlines) {
  constexpr std::size_t size = CapsuleBlock::size;
  std::vector<LocatedPart> order(parts.size());
  std::size_t edges = 0;
  for (std::uint32_t part = 0; part < parts.size(); ++part) {
    order[part] = {parts[part].vertices[0], part};
    edges += outlines[part].corners.size();
  }
  sort_spatially(order);

  std::vector<CapsuleBlock> blocks;
  const std::size_t leaves = (edges + size - 1) / size;
  blocks.reserve(leaves <= EdgeTree::most_roots ? leaves : leaves + leaves / (size - 1) + size);
  blocks.resize(leaves);
  std::size_t entry = 0;
  for (const LocatedPart& located : order) {
    const Part& part = parts[located.part];
    const Outline& outline = outlines[located.part];
    const std::size_t count = outline.corners.size();
    const auto vertex = [&](std::size_t corner) { return part.vertices[outline.corners[corner % count]]; };
    for (std::uint32_t corner = 0; corner < count; ++corner, ++entry) {
      const Vec2 from = vertex(corner);
      const Vec2 to = vertex(corner + 1);
      const bool is_convex = outline.pieces.empty() || orientation(vertex(corner + count - 1), from, to) > 0;
      blocks[entry / size].set(static_cast<int>(entry % size), from, to, unit(to - from), part.radius);
      label_entry(blocks[entry / size], static_cast<int>(entry % size), located.part, corner, count,
                  is_convex);
    }
  }

  for (std::size_t first = 0, end = leaves; end - first > EdgeTree::most_roots;
       first = std::exchange(end, blocks.size())) {
    for (std::size_t child = first; child < end; child += size)
      blocks.push_back(parent_of(blocks, child, std::min(size, end - child)));
  }
  return blocks;
}

// The roots start right after the level below them, which ends with the last child of the last block.
EdgeTree edge_tree_of(std::span<const CapsuleBlock> blocks) {
  if (blocks.empty() || blocks.back().is_leaf) return {blocks, 0};
  return {blocks, blocks.back().first_child + std::popcount(blocks.back().capsules)};
}

CapsuleBlock leaf_of(const Hull& hull, double extent) {
  CapsuleBlock leaf;
  for (int i = 0; i < hull.count; ++i) {
    const HullCorner from = hull.corners[i];
    const HullCorner to = hull.corners[hull.next(i)];
    const Vec2 tangent{-from.normal_y, from.normal_x};
    const Vec2 beyond = (hull.half_plane ? extent : 0) * tangent;
    leaf.set(i, Vec2{from.x, from.y} - beyond, Vec2{to.x, to.y} + beyond, tangent, hull.radius);
    label_entry(leaf, i, 0, i, hull.count, !hull.half_plane);
  }
  if (hull.half_plane) leaf.first_edges = 0;
  return leaf;
}

}  // namespace osculate::detail
