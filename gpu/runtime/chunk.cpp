#include "gpu/runtime/chunk.hpp"

#include "ccd/search/stats.hpp"
#include "core/environment.hpp"
#include "core/threads.hpp"

#include <utility>

namespace osculate::detail::device {

Chunk::Chunk(Executor& executor, std::size_t bytes)
    : executor_(executor),
      pinned_(executor, Memory::pinned, bytes),
      on_device_(executor, Memory::device, bytes),
      stream_(executor) {}

void Chunk::start(const DeviceBatch& batch, std::size_t first, std::uint32_t count) {
  on_host_ = {first, count, pinned_.data()};
  for_each_range(count, 1024, [&](std::size_t begin, std::size_t end) {
    const DefaultEnvironment environment;
    batch.pack(on_host_, begin, end);
  });
  if (const std::size_t bytes = Compactor::bytes_for(executor_, count); bytes > for_compactor_.size()) {
    for_compactor_ = {};  // The old block goes first, to keep within the limit of memory.
    for_compactor_ = Block(executor_, Memory::device, bytes);
  }

  const ChunkBytes bytes = batch.bytes_for(count);
  executor_.copy(on_device_.data(), pinned_.data(), bytes.input, stream_.get());
  batch.enqueue({first, count, on_device_.data()}, executor_,
                Compactor(executor_, for_compactor_.data(), count), stream_.get());
  executor_.copy(pinned_.data() + bytes.input, on_device_.data() + bytes.input, bytes.total - bytes.input,
                 stream_.get());
  batch_ = &batch;
}

BatchStats Chunk::finish() {
  const DeviceBatch* const batch = std::exchange(batch_, nullptr);
  if (batch == nullptr) return {};
  executor_.wait(stream_.get());
  const auto unpack = [&](std::size_t begin, std::size_t end) {
    const DefaultEnvironment environment;
    return batch->unpack(on_host_, begin, end);
  };
  // The ranges may be as short as one query, since one that the CPU answers can cost a thousand others.
  return reduce_ranges(on_host_.count, 1, unpack, sum);
}

}  // namespace osculate::detail::device
