#pragma once

// The scalar work for one column before and after a step: the checks for an initial overlap, and those that
// complete a hit. Single queries, SIMD lanes and a device share it.

#include "ccd/rigid2d/advance/penetration.hpp"

namespace osculate::detail::scalar {

/// What a column does after its features are chosen.
enum class Next : std::uint8_t { step, measure_depth, give_up };

/// Whether the bodies may start inside each other, so that `check_initial_depth` must follow. Call it before
/// the features are written.
OSCULATE_PORTABLE bool may_start_inside(const HullPair& pair, Column column, const BestFace& best) {
  return (best.gap < column[row::clearance] || pair.slop > 0) && pair.features.owner < 0;
}

/// Follows the first choice of features. At the window's start, it accounts for a slop or proves an overlap.
template <class Search>
OSCULATE_PORTABLE Next check_initial_depth(const HullPair& pair, Column column, const BestFace& best) {
  if (column[row::time] != column[row::start]) return Next::step;
  const StartingFeatures start(pair, column, best.gap);
  if (pair.slop > 0) return start.subtract_initial_depth() ? Next::step : Next::give_up;
  return !pair.ignores_slop && start.prove_overlap<Search>() ? Next::measure_depth : Next::step;
}

/// Writes the verdict of an overlap, once `measure_depth` has run.
OSCULATE_PORTABLE void read_overlap(const HullPair& pair, Column column, Verdict& verdict) {
  const int owner = pair.features.owner;
  const Vector normal =
      sign_of_body(owner) * rotated(get_vector(column, row::axis), get_vector(column, row::turn + 2 * owner));
  read_progress(column, Outcome::overlap, verdict);
  verdict.depth = column[row::depth];
  verdict.normal = {normal.x, normal.y};
}

/// Handles a flag of `gave_up` or greater. Returns true if the column goes on. Otherwise it writes the
/// verdict.
template <class Search>
OSCULATE_PORTABLE bool after_step(const HullPair& pair, Column column, Verdict& verdict) {
  const double step_flag = column[row::flag];
  if (step_flag == flag::gave_up) {
    read_progress(column, Outcome::undecided, verdict);
    return false;
  }
  if (step_flag == flag::may_hit_flat) {
    return !(read_flat_hit(pair, column, verdict) && face_sets_distance<Search>(pair, column, true)) &&
           retry_or_give_up(column, verdict);
  }
  if (step_flag == flag::may_hit &&
      !(pair.features.at_corner
            ? meets_corner(pair, column)
            : meets_inside_of_face(column) && face_sets_distance<Search>(pair, column, false))) {
    return retry_or_give_up(column, verdict);
  }
  read_hit(pair, column, verdict);
  return false;
}

/// The work before and after a step, for a single query that uses one kind of search.
template <class Search>
struct FeaturesBy {
  OSCULATE_PORTABLE static Next choose(HullPair& pair, Column column) {
    const BestFace best = Search::best_face(pair, column);
    const bool may_be_inside = may_start_inside(pair, column, best);
    choose_features<Search>(pair, column, best, edge_under<Search>(pair, column, best));
    return may_be_inside ? check_initial_depth<Search>(pair, column, best) : Next::step;
  }
  OSCULATE_PORTABLE static bool conclude(const HullPair& pair, Column column, Verdict& verdict) {
    return after_step<Search>(pair, column, verdict);
  }
};

}  // namespace osculate::detail::scalar
