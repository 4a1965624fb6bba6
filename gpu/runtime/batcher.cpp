#include "gpu/runtime/batcher.hpp"

#include "ccd/search/stats.hpp"
#include "core/budget.hpp"
#include "core/environment.hpp"

#include <algorithm>
#include <bit>

namespace osculate::detail::device {
namespace {

constexpr std::size_t mebibyte = std::size_t{1} << 20U;
/// Enough queries to fill a large device twice over, and few enough that a million overlap their copies.
constexpr std::size_t largest_chunk = std::size_t{1} << 17U;

}  // namespace

// Half of the memory is for shared data. The other half is in eighths of the whole: one for each of the three
// chunks, and one for what the tables and the chunks round up.
Batcher::Batcher(std::unique_ptr<Executor> executor, std::size_t memory)
    : executor_(std::move(executor)),
      memory_(
          std::max(mebibyte, memory > 0 ? memory : std::min(1024 * mebibyte, executor_->free_memory() / 2))),
      shared_(*executor_, memory_ / 2) {}

BatchStats Batcher::solve(DeviceBatch& batch) {
  const DefaultEnvironment environment;
  const std::size_t chunk_size = std::min(largest_chunk, memory_ / 8 / batch.bytes_per_query());
  BatchStats stats;
  for (std::size_t first = 0, turn = 0; first < batch.size(); ++turn) {
    stop_if_asked();
    const std::size_t wanted = std::min(chunk_size, batch.size() - first);
    const std::size_t count = batch.upload_shared(shared_, first, wanted);
    if (count > 0) {
      std::optional<Chunk>& chunk = chunks_[turn % chunks_.size()];
      if (chunk) stats = sum(stats, chunk->finish());
      // Growing by powers of two keeps a series of ever larger batches from allocating each time.
      if (!chunk || chunk->capacity() < batch.bytes_for(count).total)
        chunk.emplace(*executor_, batch.bytes_for(std::min(chunk_size, std::bit_ceil(count))).total);
      chunk->start(batch, first, static_cast<std::uint32_t>(count));
      first += count;
    }
    if (count < wanted) {
      stats = sum(stats, finish_all());
      shared_.clear();
    }
  }
  return sum(stats, finish_all());
}

BatchStats Batcher::finish_all() {
  BatchStats stats;
  for (std::optional<Chunk>& chunk : chunks_) {
    if (chunk) stats = sum(stats, chunk->finish());
  }
  return stats;
}

}  // namespace osculate::detail::device
