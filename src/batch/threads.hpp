#pragma once

#include "numeric/interruption.hpp"

#include <oneapi/tbb/task_arena.h>

namespace osculate::detail {

inline unsigned cores() { return static_cast<unsigned>(tbb::this_task_arena::max_concurrency()); }

/// Runs the work on at most so many threads; 0 for one a core.
template <class Work>
auto with_threads(unsigned threads, const Work& work) {
  if (threads == 0 || threads >= cores()) return work();
  return tbb::task_arena(static_cast<int>(threads)).execute([&work, flag = Interruptible::flag()] {
    const Interruptible here(flag);
    return work();
  });
}

}  // namespace osculate::detail
