#pragma once

// What the host does for one column before a step and after it, whether the column is alone or in a lane.

#include "ccd/rigid2d/advance/penetration.hpp"

namespace osculate::detail::scalar {

enum class Next : std::uint8_t { step, measure_depth, give_up };

/// Whether the features that are about to be chosen may need `examine_start`.
OSCULATE_HOST bool may_start_inside(const HullPair& pair, Column column, const BestFace& best) {
  return (best.gap < column[row::clearance] || pair.slop > 0) && pair.features.owner < 0;
}

/// After the first choice of features: at the window's start, sees how deep the bodies are.
template <class Search>
OSCULATE_HOST Next examine_start(const HullPair& pair, Column column, const BestFace& best) {
  if (column[row::time] != column[row::start]) return Next::step;
  const StartingFeatures start(pair, column, best.gap);
  if (pair.slop > 0) return start.count_slop_from_here() ? Next::step : Next::give_up;
  return !pair.ignores_slop && start.prove_overlap<Search>() ? Next::measure_depth : Next::step;
}

/// After `measure_depth`.
OSCULATE_HOST void read_overlap(const HullPair& pair, Column column, Verdict& verdict) {
  const int owner = pair.features.owner;
  const Vector normal =
      signed_one(owner) * turned(get_vector(column, row::axis), get_vector(column, row::turn + 2 * owner));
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
    return !(read_flat_hit(pair, column, verdict) && has_no_rival<Search>(pair, column, true)) &&
           try_again(column, verdict);
  }
  if (said == flag::may_hit && !(pair.features.at_corner ? meets_corner(pair, column)
                                                         : meets_inside_of_face(column) &&
                                                               has_no_rival<Search>(pair, column, false))) {
    return try_again(column, verdict);
  }
  read_hit(pair, column, verdict);
  return false;
}

/// Both halves, for a column that is alone.
template <class Search>
struct FeaturesBy {
  OSCULATE_HOST static Next choose(HullPair& pair, Column column) {
    const BestFace best = Search::best_face(pair, column);
    const bool may_be_inside = may_start_inside(pair, column, best);
    choose_features<Search>(pair, column, best, edge_under<Search>(pair, column, best));
    return may_be_inside ? examine_start<Search>(pair, column, best) : Next::step;
  }
  OSCULATE_HOST static bool conclude(const HullPair& pair, Column column, Verdict& verdict) {
    return after_step<Search>(pair, column, verdict);
  }
};

}  // namespace osculate::detail::scalar
