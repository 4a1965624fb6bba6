#include "ccd/rigid3d/advance/parallel.hpp"

#include "ccd/rigid3d/shape/predicates.hpp"

namespace osculate::detail::rigid3d {
namespace {

bool turn_together(ConstantSpin a, ConstantSpin b) {
  return a.orientation() == b.orientation() && a.spin() == b.spin();
}

/// Whether a coordinate is the same throughout an edge or a face. Three corners span a face.
bool is_level(const SupportTable& part, std::span<const std::uint32_t> corners, int k) {
  if (part.is_half_space) return is_along(part.polytope->half_space->normal, k);
  const auto of = [&](std::uint32_t corner) { return coordinate(part.vertex(corner), k); };
  return of(corners[0]) == of(corners[1]) && of(corners[0]) == of(corners.back());
}

/// A positive multiple of the direction that `v` has in the world at t = 0.
ExactVector in_world(const ExactVector& v, const space::Quaternion& q) {
  const ExactVector axis = exact({q.x, q.y, q.z});
  if (axis.is_zero()) return v;
  const Dyadic w = q.w;
  return (w * w - dot(axis, axis)) * v + dot(axis, v).scaled(1) * axis + w.scaled(1) * cross(axis, v);
}

bool spins_about(ConstantSpin motion, const ExactVector& direction) {
  return motion.spin() == Vec3{} || cross(exact(motion.spin()), direction).is_zero();
}

/// The test for any orientations. Vectors keep their angle if they spin alike, or if each spins about itself
/// or about the other.
bool stay_parallel_exactly(const Approach& approach, const CornerLists& corners, int owner) {
  const ConstantSpin own = ConstantSpin::of(*approach.motions[owner]);
  const ConstantSpin other = ConstantSpin::of(*approach.motions[1 - owner]);
  const bool are_alike = turn_together(own, other);
  const auto turned = [&](const ExactVector& v, ConstantSpin motion) {
    return are_alike ? v : in_world(v, motion.orientation());
  };
  const auto vertex = [&](int body, std::size_t i) {
    return approach.body(body).part->vertex(corners[body][i]);
  };
  const auto edge_to = [&](int body, std::size_t i) {
    return turned(exact(vertex(body, i)) - exact(vertex(body, 0)), body == owner ? own : other);
  };
  const bool spin_alike = own.spin() == other.spin();
  const ExactVector edge = edge_to(1 - owner, 1);
  if (corners[owner].size() == 2) {
    return cross(edge_to(owner, 1), edge).is_zero() &&
           (spin_alike || (spins_about(own, edge) && spins_about(other, edge)));
  }
  const ExactVector normal =
      turned(corners[owner].empty() ? exact(approach.a.part->polytope->half_space->normal)
                                    : exact_normal(vertex(owner, 0), vertex(owner, 1), vertex(owner, 2)),
             own);
  const bool is_edge = corners[1 - owner].size() == 2;
  if (!dot(normal, edge).is_zero() || !(is_edge || dot(normal, edge_to(1 - owner, 2)).is_zero()))
    return false;
  if (spin_alike || (spins_about(own, normal) && spins_about(other, normal))) return true;
  return is_edge && spins_about(other, edge) && (spins_about(own, normal) || spins_about(own, edge));
}

}  // namespace

bool is_upright(ConstantSpin motion, int k) {
  const space::Quaternion& q = motion.orientation();
  return is_along({q.x, q.y, q.z}, k) && is_along(motion.spin(), k);
}

std::optional<int> level_coordinate(const SupportTable& part, std::span<const std::uint32_t> face) {
  for (const int k : {0, 1, 2}) {
    if (is_level(part, face, k)) return k;
  }
  return std::nullopt;
}

bool stay_parallel(const Approach& approach, const CornerLists& corners, int owner) {
  const ConstantSpin a = ConstantSpin::of(*approach.motions[0]);
  const ConstantSpin b = ConstantSpin::of(*approach.motions[1]);
  // The usual cases need only comparisons. A face has one level coordinate, and an edge has two.
  int shared = 0;
  for (const int k : {0, 1, 2}) {
    if ((turn_together(a, b) || (is_upright(a, k) && is_upright(b, k))) &&
        is_level(*approach.a.part, corners[0], k) && is_level(*approach.b.part, corners[1], k))
      ++shared;
  }
  return shared >= (corners[owner].size() == 2 ? 2 : 1) || stay_parallel_exactly(approach, corners, owner);
}

bool stay_in_line(const Approach& approach, const std::array<Vec3, 2>& points, int k) {
  const ConstantSpin a = ConstantSpin::of(*approach.motions[0]);
  const ConstantSpin b = ConstantSpin::of(*approach.motions[1]);
  const auto is_same = [](Vec3 p, Vec3 q, int i) { return coordinate(p, i) == coordinate(q, i); };
  const auto keep_pace = [&](int i) {
    return is_same(a.velocity(), b.velocity(), i) && is_same(a.acceleration(), b.acceleration(), i);
  };
  const auto move_as_one = [&](int i) { return keep_pace(i) && is_same(a.position(), b.position(), i); };
  // Bodies that are turned about an axis must have their centres on one line along it.
  const auto are_stacked = [&](int axis, int across) {
    return is_upright(a, axis) && move_as_one(k) && move_as_one(across);
  };
  const int next = (k + 1) % 3;
  const int last = (k + 2) % 3;
  if (!turn_together(a, b) ||
      !((is_upright(a, k) && keep_pace(k)) || are_stacked(next, last) || are_stacked(last, next)))
    return false;
  if (move_as_one(k) && is_same(a.centre(), b.centre(), k)) return is_same(points[0], points[1], k);
  const auto placed = [k](ConstantSpin motion, Vec3 point) {
    return Dyadic(coordinate(motion.position(), k)) + coordinate(point, k) - coordinate(motion.centre(), k);
  };
  return placed(a, points[0]) == placed(b, points[1]);
}

}  // namespace osculate::detail::rigid3d
