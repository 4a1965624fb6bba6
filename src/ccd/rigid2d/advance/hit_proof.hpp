#pragma once

// Completes the proof that one vertex has hit a face or a rounded corner, and reads the verdict from the
// column.

#include "ccd/rigid2d/advance/closest_features.hpp"

namespace osculate::detail::scalar {

/// The vertex of the other body that arrives first.
OSCULATE_PORTABLE int leader_of(const HullPair& pair, Column column) {
  const int after = pair.hull(1 - pair.features.owner).next(pair.features.edge);
  const int second = static_cast<int>(column[row::leader]);
  return pair.features.edge + second * (after - pair.features.edge);
}

/// The leading vertex is within the face's extent throughout the bracket.
OSCULATE_PORTABLE bool meets_inside_of_face(Column column) {
  return column[row::along_error] <
         minimum(column[row::along], column[row::face_length] - column[row::along]) + column[row::endless];
}

/// Throughout the bracket the two corners are the nearest points of their hulls, and their distance falls
/// through the clearance. docs/filter.md derives the conditions.
OSCULATE_PORTABLE bool meets_corner(const HullPair& pair, Column column) {
  const int owner = pair.features.owner;
  const double clearance = column[row::clearance] - column[row::value_error] - column[row::level_error];
  const double aside = (fabs(column[row::along]) + column[row::along_error]) * (1 + 0x1p-40);
  if (!(aside * 256 < clearance && aside * aside < -column[row::end_height] * clearance &&
        aside * column[row::speed] < -column[row::end_slope] * clearance / 2)) {
    return false;
  }
  const double turn = size_of(get_vector(column, row::spin)) * column[row::step_length];
  const double margin = 2 * aside / clearance + turn + 2 * column[row::relative_error];
  const Vector axis = get_vector(column, row::axis);
  return is_furthest(pair.hull(owner), pair.features.face, axis, margin) &&
         is_furthest(pair.hull(1 - owner), leader_of(pair, column),
                     -turned_back(axis, OtherFrame(pair, column, owner).turn), margin);
}

/// The times of a column that has no hit.
OSCULATE_PORTABLE void read_progress(Column column, Outcome outcome, Verdict& verdict) {
  verdict.outcome = outcome;
  verdict.lo = column[row::time];
  verdict.safe = column[row::safe_time];
}

/// Writes a hit of the leading vertex, with this normal of the owner. Its point is halfway between the
/// surfaces.
OSCULATE_PORTABLE void fill_hit(const HullPair& pair, Column column, Vector normal, bool on_face,
                                Verdict& verdict) {
  const int owner = pair.features.owner;
  const double sign = signed_one(owner);
  const double back = (column[row::clearance] + sign * (pair.hull(1).radius - pair.hull(0).radius)) / 2;
  const Vector point = get_vector(column, row::world_vertex) - back * normal;
  read_progress(column, Outcome::hit, verdict);
  verdict.hi = column[row::hit_time];
  verdict.normal = {sign * normal.x, sign * normal.y};
  verdict.contact_count = 1;
  set_contact(verdict.contacts[0], {point.x, point.y}, owner,
              {pair.features.face, on_face, column[row::along]}, {leader_of(pair, column), false, 0});
}

/// For the flag `hit`.
OSCULATE_PORTABLE void read_face_hit(const HullPair& pair, Column column, Verdict& verdict) {
  fill_hit(pair, column, get_vector(column, row::world_normal), true, verdict);
}

/// For any hit of the leading vertex that has passed its checks.
OSCULATE_PORTABLE void read_hit(const HullPair& pair, Column column, Verdict& verdict) {
  Vector normal = get_vector(column, row::world_normal);
  if (pair.features.at_corner) normal = nudged(normal, column[row::along] / column[row::clearance]);
  fill_hit(pair, column, normal, !pair.features.at_corner, verdict);
  if (pair.ignores_slop) verdict.outcome = Outcome::undecided;
}

/// After a check has failed. Returns whether the column goes on; if not, the verdict is written.
OSCULATE_PORTABLE bool try_again(Column column, Verdict& verdict) {
  column[row::flag] = flag::needs_features;
  if (column[row::stalled] == 0) return true;
  read_progress(column, Outcome::undecided, verdict);
  return false;
}

}  // namespace osculate::detail::scalar
