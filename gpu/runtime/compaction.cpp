#include "gpu/runtime/compaction.hpp"

#include <array>

namespace osculate::detail::device {

Lists::Lists(Executor& executor, std::byte* block, std::uint32_t count) : executor_(executor) {
  Carver carver(block);
  selection_.count = count;
  selection_.list = carver.take<std::uint32_t>(count);
  selection_.listed = carver.take<std::uint32_t>(1);
  selection_.scratch_bytes = executor.scratch_to_select(count);
  selection_.scratch = carver.take<std::byte>(selection_.scratch_bytes);
  bytes_ = carver.used();
}

Job Lists::select(const Job& job, Progress wanted, Stream stream) const {
  Selection selection = selection_;
  selection.outcomes = job.results.outcome;
  selection.wanted = wanted;
  executor_.select(selection, stream);
  Job listed = job;
  listed.list = selection.list;
  listed.listed = selection.listed;
  return listed;
}

void enqueue_stages(Executor& executor, const Job& job, const Lists& lists, Stream stream) {
  // The threads of a warp step together, so the few slow queries are packed anew between rounds. The last
  // round is bounded so that no kernel runs for long.
  constexpr std::array steps{3, 8, 1024};
  int steps_before = 0;
  for (const int allowed : steps) {
    Job round = steps_before == 0 ? job : lists.select(job, waits::for_filter, stream);
    round.steps_before = steps_before;
    round.steps = allowed;
    round.last_round = allowed == steps.back();
    executor.launch(Kernel::filter, round, stream);
    steps_before += allowed;
  }
  executor.launch(Kernel::chebyshev, lists.select(job, waits::for_chebyshev, stream), stream);
}

}  // namespace osculate::detail::device
