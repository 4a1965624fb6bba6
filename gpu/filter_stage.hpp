#pragma once

// One round of the filter on one query. All that a query keeps between rounds is the time that it has
// reached.

#include "gpu/arrays.hpp"

namespace osculate::detail::device {

/// The doubles that one thread needs in memory. With few corners, those alone; the other rows are in
/// registers.
template <int capacity>
inline constexpr int corner_room = row::total<capacity> - (capacity <= Hull::few_corners ? row::corners : 0);

/// Where a query goes that this filter cannot take, or `waits::for_filter` if it can.
OSCULATE_PORTABLE Progress route(const Hull& a, const Hull& b, const Request& request, int capacity) {
  if (!is_in_range(request) || (a.half_plane && b.half_plane)) return Progress::undecided;
  if (a.count == 0 || b.count == 0) return waits::for_chebyshev;
  return a.count > capacity || b.count > capacity ? waits::for_wide_filter : waits::for_filter;
}

/// Makes a device read its memory again after this, where it would otherwise hold all that it read in
/// registers.
OSCULATE_PORTABLE void forget_memory() {
#ifdef __CUDA_ARCH__
  asm volatile("" ::: "memory");
#endif
}

/// Writes the result if the last step proved a hit. It reads the query again, which costs less than keeping
/// it.
OSCULATE_PORTABLE Outcome settle(const Job& job, std::uint32_t i, Column column) {
  const LoadedBody a = load_body(job.a, i);
  const LoadedBody b = load_body(job.b, i);
  const Request request = load_request(job, i);
  const Hull& hull_a = job.shapes[a.shape].hull;
  const Hull& hull_b = job.shapes[b.shape].hull;
  const Verdict verdict = read_verdict(task_of(hull_a, hull_b, a.motion, b.motion, request), column);
  if (verdict.outcome == Outcome::hit && request.slop == 0)
    write_hit(job, i, verdict,
              place_of(verdict, (verdict.owner == 0 ? hull_b : hull_a).radius, request.separation));
  return verdict.outcome;
}

/// The thread's corners are at `corners`, `stride` apart.
template <int capacity>
OSCULATE_PORTABLE void filter(const Job& job, std::uint32_t i, double* corners, int stride) {
  const LoadedBody a = load_body(job.a, i);
  const LoadedBody b = load_body(job.b, i);
  const Request request = load_request(job, i);
  if (a.shape >= job.shape_count || b.shape >= job.shape_count)
    return write_progress(job, i, Progress::error, request.window.lo);
  const Hull hull_a = job.shapes[a.shape].hull;
  const Hull hull_b = job.shapes[b.shape].hull;
  if (const Progress next = route(hull_a, hull_b, request, capacity); next != waits::for_filter)
    return write_progress(job, i, next, request.window.lo);

  double rows[row::corners];  // NOLINT(modernize-avoid-c-arrays): std::array's members are host functions
  constexpr bool few = capacity <= Hull::few_corners;
  const Column column = few ? Column{rows, 1, capacity, corners, stride} : Column{corners, stride, capacity};
  column[row::time] = column[row::steps_left] = 0;
  fill(task_of(hull_a, hull_b, a.motion, b.motion, request), column, capacity);
  if (prepare(column)) return write_progress(job, i, Progress::miss, request.window.hi);
  if (job.steps_before > 0) {
    column[row::time] = job.results.t_safe[i];
    column[row::steps_left] -= job.steps_before;
  }

  // With counts that the compiler knows, the loops over a few corners unroll and their numbers stay in
  // registers.
  Outcome outcome = Outcome::running;
  for (int k = 0; k < job.steps && outcome == Outcome::running; ++k) {
    for (int r = row::last_time; r < row::corners; ++r)
      column[r] = 0;  // So that no register holds the last step's.
    forget_memory();
    step(column, few ? capacity : hull_a.count, few ? capacity : hull_b.count);
    forget_memory();
    if (column[row::flag] != 0)
      outcome = column[row::flag] == flag::missed ? Outcome::miss : settle(job, i, column);
  }

  if (outcome == Outcome::miss) return write_progress(job, i, Progress::miss, request.window.hi);
  if (outcome == Outcome::running && !job.last_round)
    return write_progress(job, i, waits::for_filter, column[row::time]);
  // With a slop only a miss is an answer here, and the Chebyshev pass proves no more of those.
  if (request.slop > 0) return write_progress(job, i, Progress::undecided, column[row::time]);
  if (outcome != Outcome::hit) write_progress(job, i, waits::for_chebyshev, column[row::time]);
}

}  // namespace osculate::detail::device
