#include "ccd/rigid2d/advance/parallel_faces.hpp"

#include "ccd/rigid2d/advance/hit_proof.hpp"
#include "ccd/rigid2d/shape/predicates.hpp"
#include "numeric/short_dyadic.hpp"

#include <array>

namespace osculate::detail {
namespace {

OSCULATE_SHARED Vec2 corner_of(const Hull& hull, int i) { return {hull.corners[i].x, hull.corners[i].y}; }

/// A face of a hull. A half-plane stores the second point of its line after its one corner.
OSCULATE_SHARED Arrow side_of(const Hull& hull, int face) {
  return {corner_of(hull, face), corner_of(hull, hull.half_plane ? 1 : hull.next(face))};
}

OSCULATE_SHARED_CALL ShortDyadic run_of(Arrow arrow) { return ShortDyadic(arrow.to.x) - arrow.from.x; }
OSCULATE_SHARED_CALL ShortDyadic rise_of(Arrow arrow) { return ShortDyadic(arrow.to.y) - arrow.from.y; }

/// Whether the cross product is proved to be exactly zero.
OSCULATE_SHARED_CALL bool are_parallel(Arrow a, Arrow b) {
  // A rounded difference of two doubles is zero only if the exact one is.
  const Vec2 p = a.to - a.from;
  const Vec2 q = b.to - b.from;
  return ((p.x == 0 || q.y == 0) && (p.y == 0 || q.x == 0)) ||
         (run_of(a) * rise_of(b) - rise_of(a) * run_of(b)).is_zero();
}

/// Whether a corner of the owner and a corner of the other body always have exactly the same coordinate along
/// the owner's face, as when a crate drops straight onto an equal crate. It can be decided only if neither
/// body has an angle or a spin.
OSCULATE_SHARED_CALL bool stay_aligned(const HullPair& pair, Column column, int own_corner,
                                       int other_corner) {
  if (column[row::angle] != 0 || column[row::spin] != 0) return false;
  const int owner = pair.features.owner;
  const Arrow face = side_of(pair.hull(owner), pair.features.face);
  const auto path = [&](int which) {
    const auto of = [&](int body) {
      return Vec2{column[row::paths + 6 * body + which], column[row::paths + 6 * body + which + 1]};
    };
    return Arrow{of(owner), of(1 - owner)};
  };
  const Arrow across{perpendicular(face.from), perpendicular(face.to)};
  if (!are_parallel(across, path(2)) || !are_parallel(across, path(4))) return false;
  const Arrow corners{corner_of(pair.hull(owner), own_corner), corner_of(pair.hull(1 - owner), other_corner)};
  const Arrow centres{pair.centres[owner], pair.centres[1 - owner]};
  return (run_of(face) * (run_of(path(0)) + run_of(corners) - run_of(centres)) +
          rise_of(face) * (rise_of(path(0)) + rise_of(corners) - rise_of(centres)))
      .is_zero();
}

}  // namespace

OSCULATE_SHARED_CALL bool are_parallel_at(const HullPair& pair, Column column, double t) {
  const ClosestFeatures& features = pair.features;
  const Hull& other = pair.hull(1 - features.owner);
  return !features.at_corner && other.count > 1 && column[row::angle] == column[row::angle + 1] &&
         (t == 0 || column[row::spin] == column[row::spin + 1]) &&
         are_parallel(side_of(pair.hull(features.owner), features.face), side_of(other, features.edge));
}

OSCULATE_SHARED_CALL bool read_flat_hit(const HullPair& pair, Column column, Verdict& verdict) {
  if (!are_parallel_at(pair, column, 1)) return false;
  const ClosestFeatures& features = pair.features;
  const Hull& own = pair.hull(features.owner);
  const Hull& other = pair.hull(1 - features.owner);

  // These are coordinates along the owner's face, at the time of the touch. A segment's one edge may run in
  // either direction along it.
  const Arrow edge = side_of(other, features.edge);
  const double run = cross({column[row::axis], column[row::axis + 1]}, edge.to - edge.from);
  const double first = column[row::along] - column[row::leader] * run;
  const int low = run < 0 ? 1 : 0;
  const std::array<double, 2> coordinates{first + low * run, first + (1 - low) * run};
  const std::array<int, 2> ends{features.edge, other.next(features.edge)};
  const std::array<int, 2> vertices{ends[low], ends[1 - low]};
  const std::array<double, 2> limits{-column[row::endless], column[row::face_length] + column[row::endless]};
  const std::array<int, 2> corners{features.face, own.next(features.face)};
  const double error = column[row::along_error] + column[row::value_error];
  if (!(coordinates[1] - error > limits[0] && coordinates[0] + error < limits[1])) return false;

  // Each end of the shared segment is a corner of one body. It lies on the other body's face, or at its
  // corner.
  scalar::read_hit(pair, column, verdict);
  const Vec2 leader = verdict.contacts[0].point;
  const Vec2 tangent{-column[row::world_normal + 1], column[row::world_normal]};
  for (int side = 0; side < 2; ++side) {
    const double inside = (coordinates[side] - limits[side]) * (1 - 2 * side);
    const bool aligned = std::abs(inside) <= error;
    if (aligned && !stay_aligned(pair, column, corners[side], vertices[side])) return false;
    const double at = inside > 0 ? coordinates[side] : limits[side];
    const bool on_face = !aligned && inside > 0;
    const bool on_edge = !aligned && inside < 0;
    set_contact(verdict.contacts[side], leader + (at - column[row::along]) * tangent, features.owner,
                {on_face ? features.face : corners[side], on_face, at},
                {on_edge ? features.edge : vertices[side], on_edge, std::abs(at - first)});
  }
  verdict.contact_count = 2;
  return true;
}

}  // namespace osculate::detail
