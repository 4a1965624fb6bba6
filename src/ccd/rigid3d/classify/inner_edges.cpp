#include "ccd/rigid3d/classify/inner_edges.hpp"

#include "ccd/rigid3d/classify/manifold.hpp"

namespace osculate::detail::rigid3d {
namespace {

/// The triangles that have a vertex or an edge.
std::vector<std::uint32_t> triangles_around(const TriangleMesh& mesh, const space::Feature& feature) {
  std::vector<std::uint32_t> around;
  for (const std::uint32_t triangle : mesh.triangles_at(feature.vertices[0])) {
    if (feature.kind == space::Feature::Kind::vertex || mesh.has_corners(triangle, {&feature.vertices[1], 1}))
      around.push_back(triangle);
  }
  return around;
}

/// Whether the triangles around a vertex or an edge make one sheet without a border there.
bool is_one_sheet(const TriangleMesh& mesh, const space::Feature& feature,
                  std::vector<std::uint32_t> around) {
  if (feature.kind == space::Feature::Kind::edge) return around.size() == 2;
  std::map<std::uint32_t, std::vector<std::uint32_t>> link;
  for (const std::uint32_t triangle : around) {
    std::vector<std::uint32_t> others(mesh.triangles[triangle].begin(), mesh.triangles[triangle].end());
    std::erase(others, feature.vertices[0]);
    if (others.size() != 2) return false;
    link[others[0]].push_back(others[1]);
    link[others[1]].push_back(others[0]);
  }
  if (std::ranges::any_of(link, [](const auto& entry) { return entry.second.size() != 2; })) return false;
  const std::uint32_t first = link.begin()->first;
  std::size_t steps = 1;
  for (std::uint32_t last = first, here = link[first][0]; here != first; ++steps)
    last = std::exchange(here, link[here][link[here][0] == last ? 1 : 0]);
  return steps == link.size();
}

}  // namespace

// The normal is rounded, so a neighbour counts as ahead only if it clears that error.
NormalKind kind_of_normal(Snapshot& now, MeshInterior& interior, const PairTouch& touch, Vec3 normal,
                          const std::array<space::Feature, 2>& holders) {
  const Pieces pieces = now.bodies().pieces(touch.pair);
  NormalKind kind = NormalKind::supporting;
  for (const int body : {0, 1}) {
    const Polytope& piece = *pieces[body];
    if (piece.mesh == nullptr) continue;
    const Vec3 outward = now.motion_bounds().to_body(body, body == 0 ? normal : -normal);
    const bool is_own =
        piece.dimension == 2 && length(cross(outward, piece.faces[0].normal)) < 2 * Snapshot::normal_error;
    if (is_own && interior.faces_inward(touch, body, dot(outward, piece.faces[0].normal) > 0 ? 0 : 1))
      return NormalKind::ghost;
    if (holders[body].kind == space::Feature::Kind::face) continue;
    const TriangleMesh& mesh = *piece.mesh;
    const Vec3 anchor = mesh.vertices[holders[body].vertices[0]];
    const auto is_ahead = [&](Vec3 corner) {
      return dot(outward, corner - anchor) > 2 * Snapshot::normal_error * length(corner - anchor);
    };
    for (const std::uint32_t triangle : triangles_around(mesh, holders[body])) {
      now.bodies().budget().spend(1);
      if (std::ranges::none_of(mesh.corners_of(triangle), is_ahead)) continue;
      if (!is_own) return NormalKind::ghost;
      kind = NormalKind::in_crease;
    }
  }
  return kind;
}

// One sheet divides the space near the contact in two. A ray from the point crosses it an odd number of times
// from one side, and an even number from the other, unless the ray runs along the sheet.
bool stays_on_one_side(Snapshot& now, MeshInterior& interior, const PairTouch& touch,
                       std::span<const PairTouch> touches) {
  const Pieces pieces = now.bodies().pieces(touch.pair);
  const int body = pieces[0]->dimension == 0 ? 1 : 0;
  if (pieces[1 - body]->dimension != 0 || pieces[body]->mesh == nullptr) return false;
  const TriangleMesh& mesh = *pieces[body]->mesh;
  const space::Feature holder = manifold_of(now, touch, {}).holders[body];
  if (holder.kind == space::Feature::Kind::face) return false;
  const std::vector<std::uint32_t> around = triangles_around(mesh, holder);
  const auto is_along_ray = [&mesh](std::uint32_t i) {
    return MeshInterior::is_along_ray(mesh.corners_of(i));
  };
  if (!is_one_sheet(mesh, holder, around) || std::ranges::any_of(around, is_along_ray)) return false;
  // A point that slides on the surface is on neither side, and so may be leaving to the wrong one.
  for (const PairTouch& other : touches) {
    if (other.pair[1 - body] == touch.pair[1 - body] &&
        leading_axis_of(now, other, Side::before).term.sign == 0)
      return false;
  }
  const PerturbedPoint point{Location::of(1 - body, pieces[1 - body]->vertices[0])};
  bool changes_side = false;
  for (const std::uint32_t triangle : around) {
    for (const Side side : {Side::before, Side::after})
      changes_side = changes_side != interior.ray_crosses(body, mesh.corners_of(triangle), point, side);
  }
  return !changes_side;
}

// A surface has no outside, so this cannot tell a wall from a ridge.
LeadingAxis sliding_past_fold(Snapshot& now, const PairTouch& touch, std::span<const PairTouch> touches) {
  const Pieces pieces = now.bodies().pieces(touch.pair);
  for (const Axis& axis : touch.axes) {
    const int slider = 1 - axis.owner;
    if (axis.kind != Axis::Kind::face_vertex || pieces[axis.owner]->mesh == nullptr ||
        pieces[slider]->dimension == 0)
      continue;
    if (now.gap_term(axis, Side::before).sign <= 0 || !now.is_supported(axis, Side::before)) continue;
    const TaylorTerm after = now.gap_term(axis, Side::after);
    const auto lies_on_neighbour = [&](const PairTouch& other) {
      const Polytope& under = now.bodies().piece(axis.owner, other.pair[axis.owner]);
      return other.pair[slider] == touch.pair[slider] && under.mesh == pieces[axis.owner]->mesh &&
             std::ranges::find_first_of(under.input_numbers, pieces[axis.owner]->input_numbers) !=
                 under.input_numbers.end() &&
             std::ssize(contact_corners(now, other, Side::before)) > pieces[slider]->dimension;
    };
    if (after.sign < 0 && std::ranges::any_of(touches, lies_on_neighbour)) return {after, &axis};
  }
  return {};
}

}  // namespace osculate::detail::rigid3d
