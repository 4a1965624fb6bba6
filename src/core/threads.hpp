#pragma once

#include "core/budget.hpp"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_reduce.h>
#include <oneapi/tbb/task_arena.h>

#include <cstddef>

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

/// Calls `work(begin, end)` on ranges that together cover the indices below `count`. A range is split further
/// only while it is longer than `grain`. It runs on the threads of the current arena, under the caller's
/// budget.
template <class Work>
void for_each_range(std::size_t count, std::size_t grain, const Work& work) {
  using Range = tbb::blocked_range<std::size_t>;
  tbb::parallel_for(Range(0, count, grain), [&work, budget = current_budget](const Range& range) {
    const BudgetScope scope(budget);
    work(range.begin(), range.end());
  });
}

/// The same, with one call of `work(i)` for each index.
template <class Work>
void for_each_index(std::size_t count, const Work& work) {
  for_each_range(count, 1, [&work](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) work(i);
  });
}

/// As `for_each_range`, for work that returns a value. The values are added up with `combine`.
template <class Work, class Combine>
auto reduce_ranges(std::size_t count, std::size_t grain, const Work& work, Combine combine) {
  using Range = tbb::blocked_range<std::size_t>;
  using Value = decltype(work(count, count));
  const auto add_range = [&, budget = current_budget](const Range& range, const Value& so_far) {
    const BudgetScope scope(budget);
    return combine(so_far, work(range.begin(), range.end()));
  };
  return tbb::parallel_reduce(Range(0, count, grain), Value{}, add_range, combine);
}

}  // namespace osculate::detail
