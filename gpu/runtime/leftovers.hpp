#pragma once

#include "core/threads.hpp"
#include "gpu/runtime/compaction.hpp"
#include "gpu/runtime/memory.hpp"
#include "gpu/runtime/transfer_kernels.hpp"

#include <algorithm>
#include <vector>

namespace osculate::detail::device {

/// Waits for the stream, and returns how many of the outcomes are `undecided`.
inline std::uint32_t count_undecided(Executor& executor, const Progress* outcomes, std::uint32_t count,
                                     Stream stream) {
  if (count == 0) {
    executor.wait(stream);
    return 0;
  }
  const Borrowed room = borrow(executor, Compactor::bytes_for(executor, count), stream);
  const Items undecided =
      Compactor(executor, room.get(), count).select(outcomes, Progress::undecided, stream);
  return read_back(executor, undecided.list_length, stream);
}

/// Waits for the stream, and takes those of a job's `count` queries that are undecided to the CPU and back.
/// `on_count` is first told how many they are. Many threads then call `answer`, with each question and its
/// place among them.
template <class Kind, class OnCount, class Answerer>
void answer_leftovers(Executor& executor, const typename Kind::Job& job, std::uint32_t count, Stream stream,
                      OnCount on_count, Answerer answer) {
  using Question = typename Kind::Question;
  using Answer = typename Kind::Answer;
  // They travel this many at a time, which bounds the memory.
  constexpr std::uint32_t most_questions = 1U << 16U;

  if (count == 0) return executor.wait(stream);
  const auto for_compactor = borrow(executor, Compactor::bytes_for(executor, count), stream);
  const Items undecided = Compactor(executor, for_compactor.get(), count)
                              .select(job.results.outcome, Progress::undecided, stream);
  const std::uint32_t leftovers = read_back(executor, undecided.list_length, stream);
  on_count(leftovers);

  for (std::uint32_t first = 0; first < leftovers; first += most_questions) {
    const std::uint32_t size = std::min(leftovers - first, most_questions);
    std::vector<Question> questions(size);
    std::vector<Answer> answers(size);
    const auto room = borrow(executor, size * std::max(sizeof(Question), sizeof(Answer)), stream);
    launch<Gather<Kind>>(executor, {size},
                         {job, undecided.list + first, reinterpret_cast<Question*>(room.get())}, stream);
    executor.copy(questions.data(), room.get(), size * sizeof(Question), stream);
    executor.wait(stream);
    for_each_index(size, [&](std::size_t k) { answers[k] = answer(questions[k], first + k); });
    executor.copy(room.get(), answers.data(), size * sizeof(Answer), stream);
    launch<Scatter<Kind>>(executor, {size}, {job, reinterpret_cast<const Answer*>(room.get())}, stream);
    executor.wait(stream);
  }
}

}  // namespace osculate::detail::device
