#include "gpu/batcher_pool.hpp"

#include "gpu/executors/executors.hpp"

#include <algorithm>
#include <mutex>
#include <vector>

namespace osculate::detail::device {
namespace {

/// Batchers that no call is using. A call takes one out, so no lock is held while it works.
class BatcherPool {
 public:
  struct Entry {
    int device;  ///< -1 for the host.
    std::size_t memory;
    std::unique_ptr<Batcher> batcher;
  };

  /// Never destroyed, since the CUDA runtime may have shut down by then.
  static BatcherPool& all() {
    static BatcherPool& pool = *new BatcherPool;
    return pool;
  }

  /// The entry's batcher is null if the pool has none. A batcher for another amount of memory is dropped.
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

  /// The pool keeps one batcher for each device.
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
  BatcherPool::Entry entry = BatcherPool::all().take(device, memory);
  if (!entry.batcher)
    entry.batcher =
        std::make_unique<Batcher>(device < 0 ? open_simulated_device() : cuda_layer().open(device), memory);
  const BatchStats stats = work(*entry.batcher);
  BatcherPool::all().put(std::move(entry));
  return stats;
}

}  // namespace osculate::detail::device

void osculate::gpu::release_batch_memory() { detail::device::BatcherPool::all().clear(); }
