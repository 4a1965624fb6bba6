// A small move takes a thin piece off another piece if it has a positive component along one of the axes on
// which they touch. The thin piece is in a seam if several pieces touch it at one place, and no move takes it
// off all of them. The normals are rounded, so a move counts only if it clears their error. That can only err
// towards a penetration.

#include "ccd/rigid3d/classify/seams.hpp"

#include "ccd/rigid3d/classify/manifold.hpp"
#include "ccd/rigid3d/gap/nearest_point.hpp"

#include <algorithm>
#include <map>

namespace osculate::detail::rigid3d {
namespace {

/// A piece that touches the thin piece.
struct Wall {
  const PairTouch* touch;
  std::vector<Vec3> normals;
  std::vector<Vec3> corners{};  ///< Of the contact.
};

/// The axes on which two pieces touch on that side. There are none unless they do.
std::vector<Vec3> touching_normals(Snapshot& now, const PairTouch& touch, Side side) {
  std::vector<Vec3> normals;
  if (side != Side::at && leading_axis_of(now, touch, side).term.sign != 0) return normals;
  for (const std::vector<Axis>* axes : {&touch.axes, &touch.degenerate}) {
    for (const Axis& axis : *axes) {
      if (now.is_valid(axis, side) && now.gap_term(axis, side).sign == 0)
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

/// Takes from the walls of a body the normals that lead into its solid meshes. Returns false if all the walls
/// bound one solid mesh, which has no seams of its own.
bool close_solid_meshes(Snapshot& now, MeshInterior& interior, int body, std::span<Wall> walls) {
  const auto piece_of = [&](const Wall& wall) { return now.bodies().pieces(wall.touch->pair)[body]; };
  if (std::ranges::all_of(walls, [&](const Wall& wall) {
        return piece_of(wall)->part == piece_of(walls[0])->part &&
               interior.bounds_solid(body, *piece_of(wall));
      })) {
    return false;
  }
  for (Wall& wall : walls) {
    const Polytope& piece = *piece_of(wall);
    for (std::uint32_t face = 0; face < 2 && piece.dimension == 2; ++face) {
      if (!interior.faces_inward(body, piece, face)) continue;
      const Vec3 inward = (body == 0 ? 1 : -1) * now.motion_bounds().to_world(body, piece.faces[face].normal);
      std::erase_if(wall.normals, [&](Vec3 n) { return length(n - inward) < 2 * Snapshot::normal_error; });
    }
  }
  return true;
}

}  // namespace

bool is_inside_seam(Snapshot& now, MeshInterior& interior, std::span<const PairTouch> touches, Side side) {
  const BodyPair& bodies = now.bodies();
  if (touches.size() < 2 || bodies.separation() > 0 || !bodies.allowed_depth().is_zero()) return false;
  std::map<std::pair<int, std::uint32_t>, std::vector<Wall>> around_thin;
  for (const PairTouch& touch : touches) {
    for (const int body : {0, 1}) {
      const Polytope& piece = *bodies.pieces(touch.pair)[body];
      if (piece.dimension == 3 || piece.radius > 0) continue;
      Wall wall{&touch, touching_normals(now, touch, side)};
      if (!wall.normals.empty()) around_thin[{body, touch.pair[body]}].push_back(std::move(wall));
    }
  }
  return std::ranges::any_of(around_thin, [&](auto& entry) {
    return close_solid_meshes(now, interior, 1 - entry.first.first, entry.second) &&
           is_blocked_at_one_place(now, entry.second);
  });
}

}  // namespace osculate::detail::rigid3d
