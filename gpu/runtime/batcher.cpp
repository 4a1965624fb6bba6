#include "gpu/runtime/batcher.hpp"

#include "ccd/search/stats.hpp"

#include "core/budget.hpp"
#include "core/environment.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <mutex>

namespace osculate::detail::device {
namespace {

constexpr std::size_t mebibyte = std::size_t{1} << 20U;
/// Enough to fill a large device twice over, and few enough that a million queries overlap their copies.
constexpr std::size_t largest_chunk = std::size_t{1} << 17U;
constexpr std::uint32_t no_number = UINT32_MAX;

const ShapeData& shape_of(std::span<const Query> queries, std::size_t body) {
  return ShapeData::of((body % 2 == 0 ? queries[body / 2].a : queries[body / 2].b).shape);
}

// A shape remembers the last lease under which it was copied to a device, and its number there. So finding it
// takes no search, and no table keeps it alive.
std::uint32_t number_under(std::uint64_t lease, const ShapeData& shape) {
  const std::uint64_t tag = shape.device_tag().load(std::memory_order_relaxed);
  return tag >> 32U == lease ? static_cast<std::uint32_t>(tag) : no_number;
}

std::uint32_t new_lease() {
  static std::atomic<std::uint64_t> leases = 0;
  const std::uint64_t lease = ++leases;
  if (lease > UINT32_MAX) throw Error("the device's shapes have been replaced 2^32 times");
  return static_cast<std::uint32_t>(lease);
}

}  // namespace

Batcher::Batcher(std::unique_ptr<Executor> executor, std::size_t memory)
    : executor_(std::move(executor)),
      memory_(
          std::max(mebibyte, memory > 0 ? memory : std::min(1024 * mebibyte, executor_->free_memory() / 2))) {
  forget_shapes();
}

// Half of the memory is for shapes. The other half is in eighths: one for each chunk, and one for what the
// table and the chunks round up.
void Batcher::forget_shapes() {
  table_.reset();
  table_.emplace(*executor_);
  lease_ = new_lease();
  room_for_shapes_ = memory_ / 2;
}

std::size_t Batcher::admit(std::span<const Query> queries) {
  numbers_.resize(2 * queries.size());
  tbb::parallel_for(std::size_t{0}, numbers_.size(), [&](std::size_t body) {
    const ShapeData& shape = shape_of(queries, body);
    numbers_[body] = number_under(lease_, shape);
    if (numbers_[body] != no_number || shape.hull().count > 0) return;
    const DefaultEnvironment environment;
    static_cast<void>(shape.model());  // The slow part of adding it.
  });
  std::vector<const ShapeData*> added;
  std::size_t body = 0;
  for (; body < numbers_.size(); ++body) {
    if (numbers_[body] != no_number) continue;
    const ShapeData& shape = shape_of(queries, body);
    if ((numbers_[body] = number_under(lease_, shape)) != no_number) continue;
    const std::size_t room = ShapeTable::room_for(shape);
    // A shape that would take half of the room keeps no number. The device refuses its queries to the CPU.
    if (room > memory_ / 4) continue;
    if (room > room_for_shapes_) break;
    room_for_shapes_ -= room;
    numbers_[body] = table_->size() + static_cast<std::uint32_t>(added.size());
    shape.device_tag().store(std::uint64_t{lease_} << 32U | numbers_[body], std::memory_order_relaxed);
    added.push_back(&shape);
  }
  table_->add(added);
  return body / 2;
}

BatchStats Batcher::finish_all() {
  BatchStats stats;
  for (std::optional<Chunk>& chunk : chunks_) {
    if (chunk) stats = sum(stats, chunk->finish());
  }
  return stats;
}

std::size_t Batcher::chunk_size() const {
  return std::min(largest_chunk, memory_ / 8 / Chunk::bytes_a_query);
}

Chunk& Batcher::chunk_for(std::size_t turn, std::size_t count, BatchStats& stats) {
  stop_if_asked();
  std::optional<Chunk>& chunk = chunks_[turn % chunks_.size()];
  if (chunk) stats = sum(stats, chunk->finish());
  if (!chunk || chunk->capacity() < count)
    chunk.emplace(*executor_, static_cast<std::uint32_t>(std::min(chunk_size(), std::bit_ceil(count))));
  return *chunk;
}

BatchStats Batcher::solve(const straight::Batch& batch) {
  BatchStats stats;
  for (std::size_t first = 0, turn = 0; first < batch.count; first += chunk_size(), ++turn) {
    const std::size_t count = std::min(chunk_size(), batch.count - first);
    chunk_for(turn, count, stats).start(batch, first, count);
  }
  return sum(stats, finish_all());
}

BatchStats Batcher::solve(std::span<const Query> queries, std::span<Impact> results) {
  const DefaultEnvironment environment;
  BatchStats stats;
  for (std::size_t first = 0, turn = 0; first < queries.size(); ++turn) {
    const std::size_t wanted = std::min(chunk_size(), queries.size() - first);
    const std::size_t count = admit(queries.subspan(first, wanted));
    if (count > 0) {
      chunk_for(turn, count, stats)
          .start(queries.subspan(first, count), numbers_, *table_, results.subspan(first, count));
      first += count;
    }
    if (count < wanted) {
      stats = sum(stats, finish_all());
      forget_shapes();
    }
  }
  return sum(stats, finish_all());
}

namespace {

/// Batchers that no call is using. A call takes one out, so no lock is held while it works.
class Idle {
 public:
  struct Entry {
    int device;  ///< -1 for the host.
    std::size_t memory;
    std::unique_ptr<Batcher> batcher;
  };

  /// Never destroyed, since the CUDA runtime may have shut down by then.
  static Idle& all() {
    static Idle& idle = *new Idle;
    return idle;
  }

  /// Its batcher is null if there is none. One for another amount of memory is dropped.
  Entry take(int device, std::size_t memory) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(entries_, device, &Entry::device);
    if (found == entries_.end()) return {device, memory, nullptr};
    Entry entry{device, memory, found->memory == memory ? std::move(found->batcher) : nullptr};
    entries_.erase(found);
    return entry;
  }

  void clear() {
    const std::scoped_lock lock(mutex_);
    entries_.clear();
  }

  /// A device keeps one.
  void put(Entry entry) {
    const std::scoped_lock lock(mutex_);
    if (std::ranges::find(entries_, entry.device, &Entry::device) == entries_.end())
      entries_.push_back(std::move(entry));
  }

 private:
  std::mutex mutex_;
  std::vector<Entry> entries_;
};

}  // namespace

BatchStats with_batcher(Backend backend, std::size_t memory,
                        const std::function<BatchStats(Batcher&)>& work) {
  const int device = backend == Backend::cuda ? cuda_layer().current_device() : -1;
  Idle::Entry entry = Idle::all().take(device, memory);
  if (!entry.batcher)
    entry.batcher = std::make_unique<Batcher>(device < 0 ? open_host() : cuda_layer().open(device), memory);
  const BatchStats stats = work(*entry.batcher);
  Idle::all().put(std::move(entry));
  return stats;
}

}  // namespace osculate::detail::device

void osculate::gpu::release_batch_memory() { detail::device::Idle::all().clear(); }
