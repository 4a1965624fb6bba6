#pragma once

// Chooses the separating axis and the edge for a step, and writes them to the column. The choice needs no
// proof, since the step checks what it relies on. Heights are measured along the axis, so the lowest vertex
// of the other body is the one nearest to the owner. A `Search` is a class with the members of
// `MinkowskiWalk`.

#include "ccd/rigid2d/advance/minkowski_walk.hpp"

namespace osculate::detail::scalar {

/// Whether a corner is the hull's support point in a unit direction. The direction must lie inside the
/// corner's cone of normals by more than `margin` radians.
OSCULATE_PORTABLE bool is_support_corner(const Hull& hull, int corner, Vector direction, double margin) {
  return hull.count == 1 || (cross(normal_of(hull.corners[corner]), direction) < -margin &&
                             cross(normal_of(hull.corners[hull.previous(corner)]), direction) > margin);
}

/// The edge of the other body between its lowest vertex along the axis and the vertex that will be lowest
/// next, as the bodies turn. If two vertices are level, the axis is tilted slightly back in time to find the
/// one that was lowest first. The search may start from the vertex `near`.
template <class Search>
OSCULATE_PORTABLE int lowest_edge(const HullPair& pair, Column column, int owner, Vector axis, int near) {
  const Hull& other = pair.hull(1 - owner);
  if (other.count <= 2) return 0;
  const int turns_back = static_cast<int>(column[row::spin] < column[row::spin + 1]) ^ owner;
  const Vector turn{column[row::earlier_turn],
                    of_body(column, row::earlier_turn + 1, row::earlier_turn + 2, owner)};
  const int edge = Search::lowest_corner(other, unrotated(axis, turn), near) - turns_back;
  return edge + (other.count & -static_cast<int>(edge < 0));
}

/// The height above `from` of the lower end of an edge.
OSCULATE_PORTABLE double height_of_edge(const Hull& other, int edge, const OtherFrame& frame, Vector from,
                                        Vector axis) {
  return minimum(dot(axis, frame.place(other.corners[edge]) - from),
                 dot(axis, frame.place(other.corners[other.next(edge)]) - from));
}

/// Changes the axis to the line through two corners, if that separates the hulls better than the face does.
/// The nearest points of two hulls are always on their best face and on the lowest edge under it, so only the
/// ends of those two are tried.
template <class Search>
OSCULATE_PORTABLE void try_corners(const HullPair& pair, Column column, double face_gap,
                                   ClosestFeatures& features, Vector& axis) {
  const Hull& own = pair.hull(features.owner);
  const Hull& other = pair.hull(1 - features.owner);
  // Between polygons that overlap, a face is always best.
  if (!(face_gap > 0 || (own.count <= 2 && other.count <= 2))) return;
  const OtherFrame frame(pair, column, features.owner);
  const Vector first = frame.place(other.corners[features.edge]);
  const Vector second = frame.place(other.corners[other.next(features.edge)]);
  const Vector lowest = pick(dot(axis, first) < dot(axis, second), first, second);
  const int next = own.next(features.face);
  const bool before_start = cross(axis, lowest - place_of(own.corners[features.face])) <= 0;
  if (!before_start && cross(axis, lowest - place_of(own.corners[next])) < 0) return;

  const int corner = before_start ? features.face : next;
  const Vector from = place_of(own.corners[corner]);
  const Vector direction =
      pick(dot(first - from, first - from) < dot(second - from, second - from), first, second) - from;
  const Vector line = 1 / square_root(maximum(dot(direction, direction), 1e-200)) * direction;
  // A step does not check that the axis has unit length, or that no part of the owner is beyond the corner.
  // So both are checked here.
  if (!(dot(direction, direction) > 1e-200 && is_support_corner(own, corner, line, 0x1p-48))) return;
  const int edge = lowest_edge<Search>(pair, column, features.owner, line, features.edge);
  if (!(height_of_edge(other, edge, frame, from, line) > face_gap)) return;
  features = {features.owner, corner, true, edge};
  axis = line;
}

/// Finds the lowest edge under the best face, for the poses that `compute_poses` computed.
template <class Search>
OSCULATE_PORTABLE int edge_under(const HullPair& pair, Column column, const BestFace& best) {
  return lowest_edge<Search>(pair, column, best.owner,
                             normal_of(Search::corners_of(pair.hull(best.owner))[best.face]), best.vertex);
}

/// Writes the chosen features to the column, with positions relative to the centres of rotation.
template <class Search>
OSCULATE_PORTABLE void write_features(HullPair& pair, Column column, const ClosestFeatures& features,
                                      Vector axis) {
  const Hull& other = pair.hull(1 - features.owner);
  const HullCorners faces = Search::corners_of(pair.hull(features.owner));
  const HullCorners edges = Search::corners_of(other);
  const int end = features.at_corner ? features.face : pair.hull(features.owner).next(features.face);
  const int before = other.previous(features.edge);
  const int after = other.next(features.edge);
  column[row::owner] = features.owner;
  put_vector(column, row::axis, axis);
  put_vector(column, row::face, place_of(faces[features.face]));
  put_vector(column, row::face + 2, place_of(faces[end]));
  put_vector(column, row::vertices, place_of(edges[features.edge]));
  put_vector(column, row::vertices + 2, place_of(edges[after]));
  put_vector(column, row::normals, normal_of(edges[before]));
  put_vector(column, row::normals + 2, normal_of(edges[features.edge]));
  put_vector(column, row::normals + 4, normal_of(edges[after]));
  pair.features = {features.owner, features.face, features.at_corner, features.edge};
  if (!pair.has_centres) return;
  OSCULATE_UNROLL
  for (int k = 0; k < 4; k += 2) {
    put_vector(column, row::face + k,
               get_vector(column, row::face + k) - vector_of(pair.centres[features.owner]));
    put_vector(column, row::vertices + k,
               get_vector(column, row::vertices + k) - vector_of(pair.centres[1 - features.owner]));
  }
}

// Each of the next three functions writes the features for a step, given the best face and the edge under it.

template <class Search>
OSCULATE_PORTABLE void choose_face(HullPair& pair, Column column, const BestFace& best, int edge) {
  const Vector axis = normal_of(Search::corners_of(pair.hull(best.owner))[best.face]);
  write_features<Search>(pair, column, {best.owner, best.face, false, edge}, axis);
}

template <class Search>
OSCULATE_PORTABLE void choose_face_or_corner(HullPair& pair, Column column, const BestFace& best, int edge) {
  Vector axis = normal_of(Search::corners_of(pair.hull(best.owner))[best.face]);
  ClosestFeatures features{best.owner, best.face, false, edge};
  try_corners<Search>(pair, column, best.gap, features, axis);
  column[row::needs_check] = features.at_corner || pair.slop > 0 || pair.ignores_slop ? 1 : 0;
  write_features<Search>(pair, column, features, axis);
}

template <class Search>
OSCULATE_PORTABLE void choose_features(HullPair& pair, Column column, const BestFace& best, int edge) {
  if (pair.tries_corners) return choose_face_or_corner<Search>(pair, column, best, edge);
  choose_face<Search>(pair, column, best, edge);
}

}  // namespace osculate::detail::scalar
