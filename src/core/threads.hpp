#pragma once

#include "ccd/search/stats.hpp"
#include "core/budget.hpp"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_reduce.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

namespace osculate::detail {

inline unsigned cores() { return static_cast<unsigned>(tbb::this_task_arena::max_concurrency()); }

/// Runs the work on at most so many threads; 0 for one a core.
template <class Work>
auto with_threads(unsigned threads, const Work& work) {
  if (threads == 0 || threads >= cores()) return work();
  return tbb::task_arena(static_cast<int>(threads)).execute([&work, budget = current_budget] {
    const BudgetScope scope(budget);
    return work();
  });
}

/// Calls `work(i)` for each i below `count`, on the threads of the current arena and under the caller's
/// budget.
template <class Work>
void for_each_index(std::size_t count, const Work& work) {
  tbb::parallel_for(std::size_t{0}, count, [&work, budget = current_budget](std::size_t i) {
    const BudgetScope scope(budget);
    work(i);
  });
}

/// Calls `solve(first, count)` on stretches of at most `longest`, on the threads of the current arena.
template <class Solve>
BatchStats spread_over_cores(std::size_t count, std::size_t longest, const Solve& solve) {
  using Range = tbb::blocked_range<std::size_t>;
  const auto solve_range = [&, budget = current_budget](const Range& range, const BatchStats& stats) {
    const BudgetScope scope(budget);
    return sum(stats, solve(range.begin(), range.size()));
  };
  // A small batch is split finely, since any one query may be a thousand times the others.
  const std::size_t grain = std::clamp<std::size_t>(count / (std::size_t{8} * cores()), 1, longest);
  return tbb::parallel_reduce(Range(0, count, grain), BatchStats{}, solve_range, sum);
}

}  // namespace osculate::detail
