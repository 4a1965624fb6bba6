#pragma once

// What the host does for one column before a step and after it, whether the column is alone or in a lane.

#include "kernel/inside.hpp"

namespace osculate::detail::scalar {

enum class Next : std::uint8_t { step, measure_depth, give_up };

/// Chooses the features, given the best face. At the window's start it also sees how deep the bodies are.
template <class Search>
OSCULATE_HOST Next before_step(HullPair& pair, Column column, const BestFace& best) {
  const bool is_first = pair.features.owner < 0;
  choose_features<Search>(pair, column, best);
  const bool is_near = best.gap < pair.contact_distance() + 4 * column[row::value_error];
  if (!(is_near || pair.slop > 0) || !is_first || column[row::time] != column[row::start]) return Next::step;
  const StartingFeatures start(pair, column, best.gap);
  if (pair.slop > 0) return start.count_slop_from_here() ? Next::step : Next::give_up;
  return !pair.ignores_slop && start.prove_overlap<Search>() ? Next::measure_depth : Next::step;
}

/// After `measure_depth`.
OSCULATE_HOST void read_overlap(const HullPair& pair, Column column, Verdict& verdict) {
  const int owner = pair.features.owner;
  const Vector normal = (1 - 2 * owner) * turned(get_vector(column, row::axis), get_vector(column, row::turn + 2 * owner));
  read_progress(column, Outcome::overlap, verdict);
  verdict.depth = column[row::depth];
  verdict.normal = {normal.x, normal.y};
}

/// For a flag of `gave_up` or beyond. Returns whether the column goes on; if not, the verdict is written.
template <class Search>
OSCULATE_HOST bool after_step(const HullPair& pair, Column column, Verdict& verdict) {
  const double said = column[row::flag];
  if (said == flag::gave_up) {
    read_progress(column, Outcome::undecided, verdict);
    return false;
  }
  if (said == flag::may_hit_flat) {
    return !(read_flat_hit(pair, column, verdict) && has_no_rival<Search>(pair, column, true)) && try_again(column, verdict);
  }
  if (said == flag::may_hit && !(pair.features.at_corner ? meets_corner(pair, column)
                                                         : meets_inside_of_face(column) && has_no_rival<Search>(pair, column, false))) {
    return try_again(column, verdict);
  }
  read_hit(pair, column, verdict);
  return false;
}

}  // namespace osculate::detail::scalar
