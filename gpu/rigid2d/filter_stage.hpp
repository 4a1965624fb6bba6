#pragma once

// One round of the filter on one query. All that a query keeps between rounds is the safe time that it has
// reached. It settles misses, and hits of one vertex without a slop.

#include "gpu/rigid2d/arrays.hpp"

namespace osculate::detail::device {

/// Where a query goes that the filter cannot take, or `waits::for_filter` if it can.
OSCULATE_PORTABLE Progress route(const Hull& a, const Hull& b, const Request& request) {
  if (!is_in_range(request) || (a.half_plane && b.half_plane)) return Progress::undecided;
  return a.count == 0 || b.count == 0 ? waits::for_chebyshev : waits::for_filter;
}

/// Takes one step, and returns a hit, a miss, or the stage that the query waits for. A hit is left in the
/// column.
OSCULATE_PORTABLE Progress advance(HullPair& pair, Column column) {
  skip_by_circles(column);
  if (column[row::flag] < flag::missed) {
    compute_poses(column);
    release_registers();
    // The threads of a warp would wait for each other anyway, so each chooses its features anew.
    column[row::flag] = flag::needs_features;
    const scalar::BestFace best = scalar::MinkowskiWalk::best_face(pair, column);
    if (best.gap < column[row::clearance] && column[row::time] == column[row::start])
      return waits::for_proofs;
    scalar::choose_features<scalar::MinkowskiWalk>(
        pair, column, best, scalar::edge_under<scalar::MinkowskiWalk>(pair, column, best));
    release_registers();
    step(column);
    release_registers();
  }
  const double state = column[row::flag];
  if (state < flag::missed) return waits::for_filter;
  if (state == flag::missed) return Progress::miss;
  if (state == flag::may_hit_flat || pair.slop > 0 || pair.ignores_slop) return waits::for_proofs;
  // Rounded corners can overlap although no face has a gap below the clearance.
  if (state == flag::gave_up)
    return column[row::time] == column[row::start] ? waits::for_proofs : waits::for_chebyshev;
  if (state == flag::hit || scalar::meets_corner(pair, column)) return Progress::hit;
  column[row::flag] = flag::needs_features;
  return column[row::stalled] == 0 ? waits::for_filter : waits::for_chebyshev;
}

OSCULATE_PORTABLE void run_item(RigidFilter /*kernel*/, const RigidFilter::Job& round, std::uint32_t i) {
  const RigidJob& job = round.queries;
  const auto [index, a, b] = read_question(job, i);
  const Request request = load_request(job, i);
  if (a.shape >= job.shape_count || b.shape >= job.shape_count)
    return write_progress(job.results, i, Progress::error, request.window.lo);
  const Hull& hull_a = job.shapes[a.shape].hull;
  const Hull& hull_b = job.shapes[b.shape].hull;
  if (const Progress next = route(hull_a, hull_b, request); next != waits::for_filter)
    return write_progress(job.results, i, next, request.window.lo);

  double rows[row::total] = {};  // NOLINT(modernize-avoid-c-arrays): it stays in registers
#ifdef __CUDA_ARCH__
  __shared__ double lasting_rows[RigidFilter::shared_doubles * block_size];
  const Column column{lasting_rows + threadIdx.x, block_size, rows};
#else
  const Column column{rows, 1};
#endif
  HullPair pair;
  release_registers(&pair);
  fill_uncleared(task_of(hull_a, hull_b, a.motion, b.motion, request), column, pair);
  prepare(column);
  if (round.steps_before > 0) {
    column[row::time] = column[row::safe_time] = job.results.t_safe[i];
    column[row::steps_left] -= round.steps_before;
  }

  Progress progress = waits::for_filter;
  for (int k = 0; k < round.steps && progress == waits::for_filter; ++k) {
    release_registers();
    for (int r = row::stalled; r < row::total; ++r)
      column[r] = 0;  // This frees the registers that held the last step's values.
    progress = advance(pair, column);
    if (progress != Progress::hit) continue;
    Verdict hit{};
    scalar::read_hit(pair, column, hit);
    return write_found(job, i, hit, Stage::filter);
  }

  if (progress == Progress::miss) return write_device_miss(job, i, column[row::end], Stage::filter);
  if (progress == waits::for_filter && round.last_round)
    progress = pair.slop > 0 || pair.ignores_slop ? Progress::undecided : waits::for_chebyshev;
  write_progress(job.results, i, progress, column[row::safe_time]);
}

}  // namespace osculate::detail::device
