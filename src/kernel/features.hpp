#pragma once

// Chooses the features for a step, and writes them to the column. The choice of a face and of vertices needs no
// proof, since the step checks what it relies on. A `Search` has the members of `Walk`.

#include "kernel/walk.hpp"

namespace osculate::detail::scalar {

/// Whether a unit vector is, by more than `margin` radians, among the directions in which a corner is the
/// hull's furthest point.
OSCULATE_PORTABLE bool is_furthest(const Hull& hull, int corner, Vector way, double margin) {
  return hull.count == 1 || (cross(normal_of(hull.corners[corner]), way) < -margin &&
                             cross(normal_of(hull.corners[hull.previous(corner)]), way) > margin);
}

/// The edge of the other body that starts with its lowest vertex along the axis, and ends with the one that
/// will be lowest next. Of two that are level, the first is found by tilting the axis back a little.
template <class Search>
OSCULATE_PORTABLE int lowest_edge(const HullPair& pair, Column column, int owner, const OtherFrame& frame, Vector axis) {
  const Hull& other = pair.hull(1 - owner);
  if (other.count <= 2) return 0;
  const int turns_back = (column[row::spin + 1] - column[row::spin]) * (1 - 2 * owner) > 0 ? 1 : 0;
  const Vector up = turned_back(axis, frame.turn);
  const int edge = Search::lowest_corner(other, mul_add((2 * turns_back - 1) * 0x1p-26, across(up), up)) - turns_back;
  return edge < 0 ? other.count - 1 : edge;
}

/// The lower of an edge's two ends, as a height above `from`.
OSCULATE_PORTABLE double height_of_edge(const Hull& other, int edge, const OtherFrame& frame, Vector from, Vector axis) {
  return minimum(dot(axis, frame.place(other.corners[edge]) - from),
                 dot(axis, frame.place(other.corners[other.next(edge)]) - from));
}

/// If two corners are nearer to each other than a vertex is to the face, changes the axis to the line through
/// them. The nearest points of two hulls are always on their best face and on the lowest edge under it.
template <class Search>
OSCULATE_PORTABLE void try_corners(const HullPair& pair, Column column, double face_gap, FeaturePair& features, Vector& axis) {
  const Hull& own = pair.hull(features.owner);
  const Hull& other = pair.hull(1 - features.owner);
  const OtherFrame frame(pair, column, features.owner);
  const Vector first = frame.place(other.corners[features.edge]);
  const Vector second = frame.place(other.corners[other.next(features.edge)]);
  const Vector lowest = pick(dot(axis, first) < dot(axis, second), first, second);
  const int next = own.next(features.face);
  const bool before_start = cross(axis, lowest - place_of(own.corners[features.face])) <= 0;
  if (!before_start && cross(axis, lowest - place_of(own.corners[next])) < 0) return;

  const int corner = before_start ? features.face : next;
  const Vector from = place_of(own.corners[corner]);
  const Vector way = pick(dot(first - from, first - from) < dot(second - from, second - from), first, second) - from;
  const Vector line = 1 / square_root(maximum(dot(way, way), 1e-200)) * way;
  // A step takes it on trust that the axis has unit length, and that no part of the owner is beyond the corner.
  if (!(dot(way, way) > 1e-200 && is_furthest(own, corner, line, 0x1p-48))) return;
  const int edge = lowest_edge<Search>(pair, column, features.owner, frame, line);
  if (!(height_of_edge(other, edge, frame, from, line) > face_gap)) return;
  features = {features.owner, corner, true, edge};
  axis = line;
}

OSCULATE_PORTABLE void write_features(const HullPair& pair, Column column, const FeaturePair& features, Vector axis) {
  const Hull& own = pair.hull(features.owner);
  const Hull& other = pair.hull(1 - features.owner);
  const int after = other.next(features.edge);
  Vector from = place_of(own.corners[features.face]);
  Vector to = place_of(own.corners[features.at_corner ? features.face : own.next(features.face)]);
  Vector first = place_of(other.corners[features.edge]);
  Vector second = place_of(other.corners[after]);
  if (pair.has_centres) {
    from = from - vector_of(pair.centre(features.owner));
    to = to - vector_of(pair.centre(features.owner));
    first = first - vector_of(pair.centre(1 - features.owner));
    second = second - vector_of(pair.centre(1 - features.owner));
  }
  column[row::owner] = features.owner;
  put_vector(column, row::axis, axis);
  column[row::face_height] = dot(axis, from);
  column[row::face_start] = own.half_plane ? -out_of_reach : cross(axis, from);
  column[row::face_end] = own.half_plane ? out_of_reach : cross(axis, to);
  column[row::vertex_count] = other.count;
  column[row::needs_check] = features.at_corner || pair.slop > 0 ? 1 : 0;
  put_vector(column, row::vertices, first);
  put_vector(column, row::vertices + 2, second);
  put_vector(column, row::normals, normal_of(other.corners[other.previous(features.edge)]));
  put_vector(column, row::normals + 2, normal_of(other.corners[features.edge]));
  put_vector(column, row::normals + 4, normal_of(other.corners[after]));
}

/// Completes the features, given the best face at the time of `place`.
template <class Search>
OSCULATE_PORTABLE void choose_features(HullPair& pair, Column column, const BestFace& best) {
  const Hull& own = pair.hull(best.owner);
  Vector axis = normal_of(own.corners[best.face]);
  FeaturePair features{best.owner, best.face, false,
                       lowest_edge<Search>(pair, column, best.owner, OtherFrame(pair, column, best.owner), axis)};
  // Sharp polygons are apart only if a face separates them. Rounded corners, and the ends of thin shapes, need more.
  const bool needs_corners = (pair.hull_a->is_thin() && pair.hull_b->is_thin()) || (pair.contact_distance() > 0 && best.gap > 0);
  if (needs_corners && !own.half_plane) try_corners<Search>(pair, column, best.gap, features, axis);
  pair.features = features;
  write_features(pair, column, features, axis);
}

}  // namespace osculate::detail::scalar
