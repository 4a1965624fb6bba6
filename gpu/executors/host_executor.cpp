// The executor that runs each call at once, in the host's own memory. New memory holds rubbish, and threads
// run in no set order, as on a device.

#include "core/environment.hpp"
#include "gpu/executors/executors.hpp"
#include "gpu/executors/kernels.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <new>
#include <numeric>

namespace osculate::detail::device {
namespace {

/// One function for all kernels, so that the parallel loop is compiled once.
void run_threads(std::uint32_t count, const std::function<void(std::uint32_t)>& run) {
  tbb::parallel_for(tbb::blocked_range<std::uint32_t>(0, count),
                    [&](const tbb::blocked_range<std::uint32_t>& range) {
                      const DefaultEnvironment environment;
                      for (std::uint32_t thread = range.end(); thread-- > range.begin();) run(thread);
                    });
}

class HostExecutor final : public Executor {
 public:
  std::size_t free_memory() override { return SIZE_MAX; }

  void* allocate(Memory /*memory*/, std::size_t bytes) override {
    return std::memset(::operator new(bytes, alignment), 0xFF, bytes);
  }
  void release(Memory /*memory*/, void* block) noexcept override { ::operator delete(block, alignment); }

  void* borrow(std::size_t bytes, Stream /*stream*/) override { return allocate(Memory::device, bytes); }
  void give_back(void* block, Stream /*stream*/) noexcept override { release(Memory::device, block); }

  Stream open_stream() override { return nullptr; }
  void close_stream(Stream /*stream*/) noexcept override {}
  void wait(Stream /*stream*/) override {}

  void copy(void* to, const void* from, std::size_t bytes, Stream /*stream*/) override {
    std::memcpy(to, from, bytes);
  }

  void fill(void* block, int byte, std::size_t bytes, Stream /*stream*/) override {
    std::memset(block, byte, bytes);
  }

  void load_kernels(std::string_view /*kind*/) override {}

  void launch(KernelName kernel, const Items& items, const void* job, Stream /*stream*/) override {
    with_kernel(kernel, [&]<class Kernel>(Kernel /*tag*/) {
      run_threads(items.count, [&](std::uint32_t thread) {
        run_thread<Kernel>(items, *static_cast<const typename Kernel::Job*>(job), thread);
      });
    });
  }

  std::size_t scratch_to_select(std::uint32_t count) override { return count / 16 + 1; }

  void select(const Selection& selection, Stream /*stream*/) override {
    std::memset(selection.scratch, 0xFF, selection.scratch_bytes);
    std::uint32_t listed = 0;
    for (std::uint32_t i = 0; i < selection.count; ++i) {
      if (selection.outcomes[i] == selection.wanted) selection.list[listed++] = i;
    }
    *selection.list_length = listed;
  }

  std::size_t scratch_to_sort(std::uint32_t count) override { return count * sizeof(std::uint32_t); }

  void sort(const Sorting& sorting, Stream /*stream*/) override {
    const std::span order(static_cast<std::uint32_t*>(sorting.scratch), sorting.count);
    std::iota(order.begin(), order.end(), 0U);
    std::ranges::sort(order, {}, [&](std::uint32_t i) { return std::pair(sorting.keys[i], i); });
    for (std::uint32_t i = 0; i < sorting.count; ++i) {
      sorting.sorted_keys[i] = sorting.keys[order[i]];
      sorting.sorted_values[i] = sorting.values[order[i]];
    }
  }

 private:
  static constexpr std::align_val_t alignment{256};
};

}  // namespace

std::unique_ptr<Executor> open_host() { return std::make_unique<HostExecutor>(); }

}  // namespace osculate::detail::device
