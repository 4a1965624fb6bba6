// A small move takes a thin piece off another piece if it has a positive component along one of the axes on
// which they touch. The thin piece is in a seam if several pieces touch it at one place, and no move takes it
// off all of them. The normals are rounded, so a move counts only if it clears their error. That can only err
// towards a penetration.

#include "ccd/rigid3d/classify/seams.hpp"

#include "ccd/rigid3d/classify/inner_edges.hpp"
#include "ccd/rigid3d/classify/manifold.hpp"
#include "ccd/rigid3d/gap/nearest_point.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace osculate::detail::rigid3d {
namespace {

/// A piece that touches the thin piece.
struct Wall {
  const PairTouch* touch;
  std::vector<Vec3> normals;
  std::vector<Vec3> corners{};  ///< Of the contact.
};

/// The axes on which two pieces touch on that side. There are none unless they do.
std::vector<Vec3> touching_normals(Snapshot& now, const PairTouch& touch, Side side, int highest_order) {
  const auto is_zero = [=](const TaylorTerm& term) { return term.sign == 0 || term.order > highest_order; };
  std::vector<Vec3> normals;
  if (side != Side::at && !is_zero(leading_axis_of(now, touch, side).term)) return normals;
  for (const std::vector<Axis>* axes : {&touch.axes, &touch.degenerate}) {
    for (const Axis& axis : *axes) {
      if (now.is_valid(axis, side) && is_zero(now.gap_term(axis, side)))
        normals.push_back(now.normal(axis, side));
    }
  }
  return normals;
}

Vec3 lowest_of(std::span<const Vec3> points, Vec3 direction) {
  return *std::ranges::min_element(points, {}, [direction](Vec3 p) { return dot(direction, p); });
}

/// Whether the convex set with this support function is proved to be further than `error` from the origin.
bool is_clear_of_origin(const std::function<Vec3(Vec3)>& lowest, double error) {
  const Vec3 direction = nearest_point(lowest, lowest({1, 0, 0})).direction;
  return dot(direction, lowest(direction)) > error;
}

/// Tries each choice of one normal from each wall that is left, beside those `chosen`. By Gordan's theorem,
/// some move is ahead of all the chosen normals exactly if their convex hull does not hold the origin.
bool has_free_move(std::span<const Wall* const> walls, std::vector<Vec3>& chosen, BudgetMeter& budget) {
  // A wall that has one of the chosen normals asks for nothing more.
  const auto is_served = [&chosen](const Wall* wall) {
    return std::ranges::find_first_of(wall->normals, chosen) != wall->normals.end();
  };
  while (!walls.empty() && is_served(walls.front())) walls = walls.subspan(1);
  if (walls.empty()) return true;
  return std::ranges::any_of(walls.front()->normals, [&](Vec3 normal) {
    budget.spend(8 + chosen.size() / 4);
    chosen.push_back(normal);
    const bool is_free =
        is_clear_of_origin([&chosen](Vec3 n) { return lowest_of(chosen, n); }, 2 * Snapshot::normal_error) &&
        has_free_move(walls.subspan(1), chosen, budget);
    chosen.pop_back();
    return is_free;
  });
}

bool is_blocked_by(std::span<const Wall* const> walls, BudgetMeter& budget) {
  std::vector<Vec3> chosen;
  return !has_free_move(walls, chosen, budget);
}

/// Walls that touch the piece at different places only hold it in an exact fit, as two ends of a slot hold a
/// rod.
bool is_blocked_at_one_place(Snapshot& now, std::span<Wall> walls) {
  BudgetMeter& budget = now.bodies().budget();
  std::vector<const Wall*> group;
  for (const Wall& wall : walls) group.push_back(&wall);
  if (!is_blocked_by(group, budget)) return false;

  double size = underflow_pad;
  for (Wall& wall : walls) {
    for (const space::Contact& contact : manifold_of(now, *wall.touch, {}).contacts) {
      wall.corners.push_back(contact.point);
      size = std::max(size, taxicab(contact.point));
    }
    for (const Polytope* piece : now.bodies().pieces(wall.touch->pair))
      size = std::max(size, piece->reach + piece->radius);
  }
  const auto may_meet = [&](const Wall& x, const Wall& y) {
    budget.spend(8 + (x.corners.size() + y.corners.size()) / 4);
    return !is_clear_of_origin(
        [&](Vec3 n) { return 1 / size * (lowest_of(x.corners, n) - lowest_of(y.corners, -n)); },
        4 * Snapshot::normal_error);
  };
  for (std::size_t i = 0; i < walls.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (!may_meet(walls[i], walls[j])) continue;
      group.clear();
      for (const Wall& wall : walls) {
        if (may_meet(wall, walls[i]) && may_meet(wall, walls[j])) group.push_back(&wall);
      }
      if (is_blocked_by(group, budget)) return true;
    }
  }
  return false;
}

/// The triangles of a solid around one of its convex features are one wall, with the normals that support
/// them all. In a crease, each is a wall without the normal that leads into the solid.
void add_walls_of_solid(Snapshot& now, MeshInterior& interior, std::span<Wall> around, int body,
                        std::vector<Wall>& walls) {
  Wall merged{around.front().touch, {}};
  for (Wall& wall : around) {
    const std::array<space::Feature, 2> holders = manifold_of(now, *wall.touch, {}).holders;
    for (const Vec3 normal : wall.normals) {
      if (kind_of_normal(now, interior, *wall.touch, normal, holders) == NormalKind::supporting)
        merged.normals.push_back(normal);
    }
    const Polytope& piece = now.bodies().piece(body, wall.touch->pair[body]);
    for (std::uint32_t face = 0; face < piece.faces.size(); ++face) {
      const Vec3 inward = (body == 0 ? 1 : -1) * now.motion_bounds().to_world(body, piece.faces[face].normal);
      if (interior.faces_inward(*wall.touch, body, face))
        std::erase_if(wall.normals, [&](Vec3 n) { return Snapshot::is_same_normal(n, inward); });
    }
  }
  if (merged.normals.empty()) {
    walls.insert(walls.end(), around.begin(), around.end());
  } else {
    walls.push_back(std::move(merged));
  }
}

}  // namespace

// The thin pieces of a body move as one, so two sheets also cross where each has an inner edge.
bool is_inside_seam(Snapshot& now, MeshInterior& interior, std::span<const PairTouch> touches, Side side,
                    int highest_order) {
  const BodyPair& bodies = now.bodies();
  if (touches.size() < 2 || bodies.separation() > 0 || !bodies.allowed_depth().is_zero()) return false;
  std::vector<Wall> walls;
  // By the solid's body, its part and its feature, and the thin piece.
  std::map<std::tuple<int, std::uint32_t, space::Feature::Kind, std::array<std::uint32_t, 3>, std::uint32_t>,
           std::vector<Wall>>
      of_solids;
  std::set<std::pair<int, std::uint32_t>> solids;
  for (const PairTouch& touch : touches) {
    const auto is_thin = [&](int body) {
      const Polytope& piece = bodies.piece(body, touch.pair[body]);
      return piece.dimension < 3 && piece.radius == 0 && !interior.bounds_solid(touch, body);
    };
    if (!is_thin(0) && !is_thin(1)) continue;
    Wall wall{&touch, touching_normals(now, touch, side, highest_order)};
    const int body = is_thin(0) ? 1 : 0;
    if (wall.normals.empty()) continue;
    if (!interior.bounds_solid(touch, body)) {
      walls.push_back(std::move(wall));
      continue;
    }
    const space::Feature holder = manifold_of(now, touch, {}).holders[body];
    solids.emplace(body, holder.part);
    of_solids[{body, holder.part, holder.kind, holder.vertices, touch.pair[1 - body]}].push_back(
        std::move(wall));
  }
  // One solid mesh has no seams of its own.
  if (walls.empty() && solids.size() < 2) return false;
  for (auto& [key, around] : of_solids) add_walls_of_solid(now, interior, around, std::get<0>(key), walls);
  return is_blocked_at_one_place(now, walls);
}

}  // namespace osculate::detail::rigid3d
