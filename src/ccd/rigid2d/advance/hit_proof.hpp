#pragma once

// Completes the proof that one vertex has hit a face or a rounded corner, and reads the verdict from the
// column. The leading vertex is the vertex of the other body that arrives first.

#include "ccd/rigid2d/advance/closest_features.hpp"

namespace osculate::detail::scalar {

/// The index of the leading vertex in the other body's hull.
OSCULATE_PORTABLE int leading_vertex(const HullPair& pair, Column column) {
  const int after = pair.hull(1 - pair.features.owner).next(pair.features.edge);
  const int second = static_cast<int>(column[row::leader]);
  return pair.features.edge + second * (after - pair.features.edge);
}

/// Whether the leading vertex is between the ends of the face throughout the bracket.
OSCULATE_PORTABLE bool meets_inside_of_face(Column column) {
  return column[row::along_error] <
         minimum(column[row::along], column[row::face_length] - column[row::along]) + column[row::endless];
}

/// Whether the two corners are the nearest points of their hulls throughout the bracket, and their distance
/// falls through the clearance. docs/filter.md derives the conditions.
OSCULATE_PORTABLE bool meets_corner(const HullPair& pair, Column column) {
  const int owner = pair.features.owner;
  const double clearance = column[row::clearance] - column[row::value_error] - column[row::level_error];
  const double sideways = (fabs(column[row::along]) + column[row::along_error]) * (1 + 0x1p-40);
  if (!(sideways * 256 < clearance && sideways * sideways < -column[row::end_height] * clearance &&
        sideways * column[row::speed] < -column[row::end_slope] * clearance / 2)) {
    return false;
  }
  const double turn = size_of(get_vector(column, row::spin)) * column[row::step_length];
  const double margin = 2 * sideways / clearance + turn + 2 * column[row::relative_error];
  const Vector axis = get_vector(column, row::axis);
  return is_support_corner(pair.hull(owner), pair.features.face, axis, margin) &&
         is_support_corner(pair.hull(1 - owner), leading_vertex(pair, column),
                           -unrotated(axis, OtherFrame(pair, column, owner).turn), margin);
}

/// Writes an outcome, with the times up to which the column has proved the bodies apart.
OSCULATE_PORTABLE void read_progress(Column column, Outcome outcome, Verdict& verdict) {
  verdict.outcome = outcome;
  verdict.lo = column[row::time];
  verdict.safe = column[row::safe_time];
}

/// Writes a hit of the leading vertex. `normal` points out of the owner. The contact point is halfway between
/// the surfaces.
OSCULATE_PORTABLE void fill_hit(const HullPair& pair, Column column, Vector normal, bool on_face,
                                Verdict& verdict) {
  const int owner = pair.features.owner;
  const double sign = sign_of_body(owner);
  const double back = (column[row::clearance] + sign * (pair.hull(1).radius - pair.hull(0).radius)) / 2;
  const Vector point = get_vector(column, row::world_vertex) - back * normal;
  read_progress(column, Outcome::hit, verdict);
  verdict.hi = column[row::hit_time];
  verdict.normal = {sign * normal.x, sign * normal.y};
  verdict.contact_count = 1;
  set_contact(verdict.contacts[0], {point.x, point.y}, owner,
              {pair.features.face, on_face, column[row::along]}, {leading_vertex(pair, column), false, 0});
}

/// Writes the verdict of a column whose flag is `hit`.
OSCULATE_PORTABLE void read_face_hit(const HullPair& pair, Column column, Verdict& verdict) {
  fill_hit(pair, column, get_vector(column, row::world_normal), true, verdict);
}

/// Writes the verdict for any hit of the leading vertex that has passed its checks.
OSCULATE_PORTABLE void read_hit(const HullPair& pair, Column column, Verdict& verdict) {
  Vector normal = get_vector(column, row::world_normal);
  if (pair.features.at_corner)
    normal = rotated_by_small_angle(normal, column[row::along] / column[row::clearance]);
  fill_hit(pair, column, normal, !pair.features.at_corner, verdict);
  if (pair.ignores_slop) verdict.outcome = Outcome::undecided;
}

/// Called when the proof of a hit has failed. Returns true if the column goes on with new features. Otherwise
/// it writes an undecided verdict.
OSCULATE_PORTABLE bool retry_or_give_up(Column column, Verdict& verdict) {
  column[row::flag] = flag::needs_features;
  if (column[row::stalled] == 0) return true;
  read_progress(column, Outcome::undecided, verdict);
  return false;
}

}  // namespace osculate::detail::scalar
