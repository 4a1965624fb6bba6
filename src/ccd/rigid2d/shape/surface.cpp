#include "ccd/rigid2d/shape/surface.hpp"

#include "numeric/rounding.hpp"

#include <algorithm>

namespace osculate::detail {
namespace {

/// Calls `visit` with every solid piece below `node` that may meet a capsule. The test is conservative, so
/// some of them do not.
template <class Visit>
void for_each_solid_near(const ConvexPieces& shape, const Node& node, const Node& capsule,
                         BudgetMeter& budget, Visit& visit) {
  budget.spend(1);
  // A separating-axis test: two capsules are apart if either lies wholly to one side of the other's segment,
  // or beyond its ends.
  const auto is_clear_of = [room = node.bound.thickness + capsule.bound.thickness](const Node& one,
                                                                                   const Node& other) {
    const Vec2 p = unrotated(other.bound.from - one.bound.from, one.direction);
    const Vec2 q = unrotated(other.bound.to - one.bound.from, one.direction);
    return std::min(p.y, q.y) > room || std::max(p.y, q.y) < -room ||
           std::min(p.x, q.x) > one.length + room || std::max(p.x, q.x) < -room;
  };
  if (!node.half_plane && (is_clear_of(node, capsule) || is_clear_of(capsule, node))) return;
  if (!node.leaf) {
    for_each_solid_near(shape, shape.nodes[node.item], capsule, budget, visit);
    for_each_solid_near(shape, shape.nodes[node.item + 1], capsule, budget, visit);
  } else if (!shape.pieces[node.item].is_thin()) {
    budget.spend(shape.pieces[node.item].count / 8);
    visit(node.item);
  }
}

template <class Visit>
void for_each_solid_near(const ConvexPieces& shape, Capsule capsule, BudgetMeter& budget, Visit visit) {
  const Node leaf = make_leaf(capsule, 0, 0, false);
  for (const std::uint32_t root : shape.piece_roots)
    for_each_solid_near(shape, shape.nodes[root], leaf, budget, visit);
}

/// Clips a line to a convex piece whose faces are moved out by `slack`. Returns the distances along the line,
/// within `extent`, that are inside. The interval is reversed if there are none.
Interval clip(Vec2 origin, Vec2 tangent, Interval extent, std::span<const Face> piece, double slack) {
  for (const Face& face : piece) {
    const double height = dot(face.normal(), origin - face.from) - slack;
    const double rate = dot(face.normal(), tangent);
    if (rate == 0 && height > 0) return {infinity, -infinity};
    if (rate > 0) extent.hi = std::min(extent.hi, -height / rate);
    if (rate < 0) extent.lo = std::max(extent.lo, -height / rate);
  }
  return extent;
}

}  // namespace

void append_surface(const ConvexPieces& shape, std::uint32_t face, Interval extent,
                    std::vector<SurfaceSegment>& surface, BudgetMeter& budget) {
  const Face& line = shape.faces[face];
  const auto at = [&line](double along) {
    return along == line.length ? line.to : line.from + along * line.tangent;
  };
  // What counts is the outer side of the face, so test a line that is moved out by a little more than the
  // rounding error.
  const double slack = 32 * roundoff * (shape.size + magnitude(extent)) + underflow_pad;
  const Vec2 outside = line.from + 4 * slack * line.normal();
  std::vector<Interval> covered;
  for_each_solid_near(shape, {at(extent.lo), at(extent.hi), 8 * slack}, budget, [&](std::uint32_t piece) {
    if (shape.pieces[piece].part == shape.pieces[line.piece].part) return;
    const Interval inside = clip(outside, line.tangent, extent, shape.faces_of(shape.pieces[piece]), slack);
    if (inside.lo < inside.hi) covered.push_back(inside);
  });
  std::ranges::sort(covered, {}, &Interval::lo);
  covered.push_back({extent.hi, extent.hi});
  double from = extent.lo;
  for (const Interval cover : covered) {
    // A gap that is only as wide as the rounding error is not surface.
    if (cover.lo - from > 1024 * slack || covered.size() == 1)
      surface.push_back({at(from), at(cover.lo), face});
    from = std::max(from, cover.hi);
  }
}

bool is_covered(const ConvexPieces& shape, Vec2 point, double slack, BudgetMeter& budget) {
  bool covered = false;
  for_each_solid_near(shape, {point, point, slack}, budget, [&](std::uint32_t piece) {
    const Interval inside = clip(point, {0, 0}, {0, 0}, shape.faces_of(shape.pieces[piece]), slack);
    covered = covered || inside.lo <= inside.hi;
  });
  return covered;
}

}  // namespace osculate::detail
