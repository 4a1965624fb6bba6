#include "gpu/linear/batch.hpp"

#include "gpu/linear/job.hpp"

namespace osculate::detail::device {
namespace {

/// A chunk's arrays, in pinned memory or on the device.
struct LinearArrays {
  std::size_t count;
  BumpAllocator allocator;
  straight::Pair* pairs = allocator.take<straight::Pair>(count);
  std::size_t input_bytes = allocator.used();
  straight::FilterResult<double>* findings = allocator.take<straight::FilterResult<double>>(count);
};

class LinearBatch final : public DeviceBatch {
 public:
  explicit LinearBatch(const straight::Batch& batch) : batch_(batch) {}

  [[nodiscard]] std::size_t size() const override { return batch_.count; }
  [[nodiscard]] std::size_t bytes_per_query() const override {
    return sizeof(straight::Pair) + sizeof(straight::FilterResult<double>) + 8;
  }
  [[nodiscard]] ChunkBytes bytes_for(std::size_t count) const override {
    const LinearArrays arrays{count, BumpAllocator(nullptr)};
    return {arrays.input_bytes, arrays.allocator.used()};
  }

  void pack(const ChunkView& on_host, std::size_t begin, std::size_t end) const override {
    batch_.load(on_host.first + begin, {arrays_of(on_host).pairs + begin, end - begin});
  }

  void enqueue(const ChunkView& on_device, Executor& executor, const Compactor& /*compactor*/,
               Stream stream) const override {
    const LinearArrays arrays = arrays_of(on_device);
    enqueue_filter(executor, batch_.kind,
                   {.aim = batch_.aim, .pairs = arrays.pairs, .findings = arrays.findings}, {on_device.count},
                   stream);
  }

  [[nodiscard]] BatchStats unpack(const ChunkView& on_host, std::size_t begin,
                                  std::size_t end) const override {
    const LinearArrays arrays = arrays_of(on_host);
    BatchStats stats = batch_.take(on_host.first + begin, {arrays.pairs + begin, end - begin},
                                   {arrays.findings + begin, end - begin});
    stats.device = stats.filter;
    return stats;
  }

 private:
  static LinearArrays arrays_of(const ChunkView& chunk) { return {chunk.count, BumpAllocator(chunk.block)}; }

  const straight::Batch& batch_;
};

}  // namespace

BatchStats solve_on_device(Batcher& batcher, const straight::Batch& batch) {
  LinearBatch on_device(batch);
  return batcher.solve(on_device);
}

}  // namespace osculate::detail::device
