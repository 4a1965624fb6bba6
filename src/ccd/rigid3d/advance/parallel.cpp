#include "ccd/rigid3d/advance/parallel.hpp"

#include "numeric/short_dyadic.hpp"

namespace osculate::detail::rigid3d {
namespace {

using ShortVector = VectorOf<ShortDyadic>;

// A device gives each temporary of a function its own room on the stack. So each operation on these large
// vectors is a function that it does not inline.
OSCULATE_SHARED_CALL ShortVector arrow(Vec3 from, Vec3 to) {
  return {ShortDyadic(to.x) - from.x, ShortDyadic(to.y) - from.y, ShortDyadic(to.z) - from.z};
}
OSCULATE_SHARED_CALL ShortVector cross_of(const ShortVector& a, const ShortVector& b) { return cross(a, b); }
OSCULATE_SHARED_CALL ShortDyadic dot_of(const ShortVector& a, const ShortVector& b) { return dot(a, b); }
OSCULATE_SHARED_CALL bool are_parallel(const ShortVector& a, const ShortVector& b) {
  return cross_of(a, b).is_zero();
}
OSCULATE_SHARED_CALL ShortVector normal_through(Vec3 a, Vec3 b, Vec3 c) {
  return cross_of(arrow(a, b), arrow(a, c));
}

OSCULATE_SHARED bool turn_together(ConstantSpin a, ConstantSpin b) {
  return a.orientation() == b.orientation() && a.spin() == b.spin();
}

/// Whether a coordinate is the same throughout an edge or a face. Three corners span a face.
OSCULATE_SHARED bool is_level(const SupportTable& part, std::span<const std::uint32_t> corners, int k) {
  if (part.is_half_space) return is_along(part.polytope->half_space->normal, k);
  const auto of = [&](std::uint32_t corner) { return coordinate(part.vertex(corner), k); };
  return of(corners[0]) == of(corners[1]) && of(corners[0]) == of(corners.back());
}

/// Adds k times `v` to `sum`.
OSCULATE_SHARED_CALL void add_multiple(const ShortDyadic& k, const ShortVector& v, ShortVector& sum) {
  sum.x = sum.x + k * v.x;
  sum.y = sum.y + k * v.y;
  sum.z = sum.z + k * v.z;
}

/// Replaces a vector of a body by a positive multiple of the direction that it has in the world at t = 0.
OSCULATE_SHARED_CALL void turn_to_world(const space::Quaternion& q, ShortVector& v) {
  const ShortVector axis = arrow({}, {q.x, q.y, q.z});
  if (axis.is_zero()) return;
  const ShortDyadic w = q.w;
  ShortVector sum;
  add_multiple(w * w - dot_of(axis, axis), v, sum);
  add_multiple(2 * dot_of(axis, v), axis, sum);
  add_multiple(2 * w, cross_of(axis, v), sum);
  v = sum;
}

OSCULATE_SHARED_CALL bool spins_about(ConstantSpin motion, const ShortVector& direction) {
  return motion.spin() == Vec3{} || are_parallel(arrow({}, motion.spin()), direction);
}

/// The test for any orientations. Vectors keep their angle if they spin alike, or if each spins about itself
/// or about the other.
OSCULATE_SHARED_CALL bool stay_parallel_exactly(const Approach& approach, const CornerLists& corners,
                                                int owner) {
  const ConstantSpin own = ConstantSpin::of(*approach.motions[owner]);
  const ConstantSpin other = ConstantSpin::of(*approach.motions[1 - owner]);
  const bool are_alike = turn_together(own, other);
  const auto turn = [&](int body, ShortVector& v) {
    if (!are_alike) turn_to_world((body == owner ? own : other).orientation(), v);
  };
  const auto vertex = [&](int body, std::size_t i) {
    return approach.body(body).part->vertex(corners[body][i]);
  };
  const auto find_edge = [&](int body, std::size_t i, ShortVector& edge) {
    edge = arrow(vertex(body, 0), vertex(body, i));
    turn(body, edge);
  };
  const bool spin_alike = own.spin() == other.spin();
  ShortVector edge;
  ShortVector second;
  find_edge(1 - owner, 1, edge);
  if (corners[owner].size() == 2) {
    find_edge(owner, 1, second);
    return are_parallel(second, edge) && (spin_alike || (spins_about(own, edge) && spins_about(other, edge)));
  }
  ShortVector normal = corners[owner].empty()
                           ? arrow({}, approach.a.part->polytope->half_space->normal)
                           : normal_through(vertex(owner, 0), vertex(owner, 1), vertex(owner, 2));
  turn(owner, normal);
  const bool is_edge = corners[1 - owner].size() == 2;
  if (!is_edge) find_edge(1 - owner, 2, second);
  if (!dot_of(normal, edge).is_zero() || !(is_edge || dot_of(normal, second).is_zero())) return false;
  if (spin_alike || (spins_about(own, normal) && spins_about(other, normal))) return true;
  return is_edge && spins_about(other, edge) && (spins_about(own, normal) || spins_about(own, edge));
}

}  // namespace

OSCULATE_SHARED bool is_upright(ConstantSpin motion, int k) {
  const space::Quaternion& q = motion.orientation();
  return is_along({q.x, q.y, q.z}, k) && is_along(motion.spin(), k);
}

OSCULATE_SHARED_CALL std::optional<int> level_coordinate(const SupportTable& part,
                                                         std::span<const std::uint32_t> face) {
  for (const int k : {0, 1, 2}) {
    if (is_level(part, face, k)) return k;
  }
  return {};
}

OSCULATE_SHARED bool stay_parallel(const Approach& approach, const CornerLists& corners, int owner) {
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

OSCULATE_SHARED_CALL bool stay_in_line(const Approach& approach, const std::array<Vec3, 2>& points, int k) {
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
    return ShortDyadic(coordinate(motion.position(), k)) + coordinate(point, k) -
           coordinate(motion.centre(), k);
  };
  return (placed(a, points[0]) - placed(b, points[1])).is_zero();
}

}  // namespace osculate::detail::rigid3d
