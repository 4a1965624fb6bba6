#pragma once

// One round of the filter on one query. All that a query keeps between rounds is the safe time that it has
// reached. A device settles misses, and hits of one vertex without a slop.

#include "ccd/rigid2d/advance/hit_proof.hpp"
#include "gpu/rigid2d/arrays.hpp"

namespace osculate::detail::device {

/// Where a query goes that the filter cannot take, or `waits::for_filter` if it can.
OSCULATE_PORTABLE Progress route(const Hull& a, const Hull& b, const Request& request) {
  if (!is_in_range(request) || (a.half_plane && b.half_plane)) return Progress::undecided;
  return a.count == 0 || b.count == 0 ? waits::for_chebyshev : waits::for_filter;
}

/// Takes one step. A hit is left in the column.
OSCULATE_PORTABLE Outcome advance(HullPair& pair, Column column) {
  skip_by_circles(column);
  if (column[row::flag] < flag::missed) {
    compute_poses(column);
    // The threads of a warp would wait for each other anyway, so each chooses its features anew.
    column[row::flag] = flag::needs_features;
    const scalar::BestFace best = scalar::MinkowskiWalk::best_face(pair, column);
    scalar::choose_features<scalar::MinkowskiWalk>(
        pair, column, best, scalar::edge_under<scalar::MinkowskiWalk>(pair, column, best));
    step(column);
  }
  const double state = column[row::flag];
  if (state < flag::missed) return Outcome::running;
  if (state == flag::missed) return Outcome::miss;
  if (state == flag::gave_up) return Outcome::undecided;
  if (pair.slop == 0 && !pair.ignores_slop &&
      (state == flag::hit || (state == flag::may_hit && scalar::meets_corner(pair, column)))) {
    return Outcome::hit;
  }
  column[row::flag] = flag::needs_features;
  return column[row::stalled] == 0 ? Outcome::running : Outcome::undecided;
}

OSCULATE_PORTABLE void run_item(RigidFilter /*kernel*/, const RigidFilter::Job& round, std::uint32_t i) {
  const RigidJob& job = round.queries;
  const LoadedBody a = load_body(job.a, i);
  const LoadedBody b = load_body(job.b, i);
  const Request request = load_request(job, i);
  if (a.shape >= job.shape_count || b.shape >= job.shape_count)
    return write_progress(job, i, Progress::error, request.window.lo);
  const Hull& hull_a = job.shapes[a.shape].hull;
  const Hull& hull_b = job.shapes[b.shape].hull;
  if (const Progress next = route(hull_a, hull_b, request); next != waits::for_filter)
    return write_progress(job, i, next, request.window.lo);

  double rows[row::total] = {};  // NOLINT(modernize-avoid-c-arrays): std::array's members are host functions
  const Column column{rows, 1};
  HullPair pair;
  fill(task_of(hull_a, hull_b, a.motion, b.motion, request), column, pair);
  prepare(column);
  if (round.steps_before > 0) {
    column[row::time] = column[row::safe_time] = job.results.t_safe[i];
    column[row::steps_left] -= round.steps_before;
  }

  Outcome outcome = Outcome::running;
  for (int k = 0; k < round.steps && outcome == Outcome::running; ++k) {
    for (int r = row::stalled; r < row::total; ++r)
      column[r] = 0;  // This frees the registers that held the last step's values.
    outcome = advance(pair, column);
    if (outcome != Outcome::hit) continue;
    Verdict hit;
    scalar::read_hit(pair, column, hit);
    return write_hit(job, i, hit);
  }

  if (outcome == Outcome::miss) return write_progress(job, i, Progress::miss, request.window.hi);
  // With a slop only a miss is an answer here, and the Chebyshev pass proves no more of those.
  const Progress next = outcome == Outcome::running && !round.last_round ? waits::for_filter
                        : request.slop > 0                               ? Progress::undecided
                                                                         : waits::for_chebyshev;
  write_progress(job, i, next, column[row::safe_time]);
}

}  // namespace osculate::detail::device
