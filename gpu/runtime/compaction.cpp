#include "gpu/runtime/compaction.hpp"

#include "gpu/runtime/memory.hpp"

namespace osculate::detail::device {

std::size_t Compactor::bytes_for(Executor& executor, std::uint32_t count) {
  return Compactor(executor, nullptr, count).bytes_;
}

Compactor::Compactor(Executor& executor, std::byte* block, std::uint32_t count) : executor_(executor) {
  BumpAllocator allocator(block);
  selection_.count = count;
  selection_.list = allocator.take<std::uint32_t>(count);
  selection_.list_length = allocator.take<std::uint32_t>(1);
  selection_.scratch_bytes = executor.scratch_to_select(count);
  selection_.scratch = allocator.take<std::byte>(selection_.scratch_bytes);
  bytes_ = allocator.used();
}

Items Compactor::select(const Progress* outcomes, Progress wanted, Stream stream) const {
  Selection selection = selection_;
  selection.outcomes = outcomes;
  selection.wanted = wanted;
  executor_.select(selection, stream);
  return {selection.count, selection.list, selection.list_length};
}

}  // namespace osculate::detail::device
