// The executor that needs no device. It is as unhelpful as a device may be, so that faults in the pipeline
// show: new memory holds rubbish, a stream's work waits until someone waits for it, and threads run in no set
// order.

#include "core/environment.hpp"
#include "gpu/executors/executors.hpp"
#include "gpu/executors/kernels.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <functional>
#include <new>
#include <numeric>
#include <utility>

namespace osculate::detail::device {
namespace {

template <class Kernel>
void run_kernel(const Items& items, const typename Kernel::Job& job) {
  const std::uint32_t threads = std::min(items.count, 61U);
  tbb::parallel_for(0U, threads, [&](std::uint32_t thread) {
    const DefaultEnvironment environment;
    run_thread<Kernel>(items, job, threads - 1 - thread, threads);
  });
}

class HostExecutor final : public Executor {
 public:
  std::size_t free_memory() override { return SIZE_MAX; }

  void* allocate(Memory /*memory*/, std::size_t bytes) override {
    return std::memset(::operator new(bytes, alignment), 0xFF, bytes);
  }
  void release(Memory /*memory*/, void* block) noexcept override { ::operator delete(block, alignment); }

  // Only callers' streams borrow, and their work runs at once.
  void* borrow(std::size_t bytes, Stream /*stream*/) override { return allocate(Memory::device, bytes); }
  void give_back(void* block, Stream /*stream*/) noexcept override { release(Memory::device, block); }

  Stream open_stream() override {
    return reinterpret_cast<Stream>(queues_.emplace_back(std::make_unique<Queue>()).get());
  }
  void close_stream(Stream stream) noexcept override {
    std::erase_if(queues_, [queue = queue_of(stream)](const auto& open) { return open.get() == queue; });
  }
  void wait(Stream stream) override {
    if (Queue* queue = queue_of(stream)) {
      for (const auto& work : std::exchange(*queue, {})) work();
    }
  }

  void copy(void* to, const void* from, std::size_t bytes, Stream stream) override {
    submit(stream, [=] { std::memcpy(to, from, bytes); });
  }

  void launch(KernelName kernel, const Items& items, const void* job, Stream stream) override {
    with_kernel(kernel, [&]<class Kernel>(Kernel /*tag*/) {
      submit(stream, [items, copy = *static_cast<const typename Kernel::Job*>(job)] {
        run_kernel<Kernel>(items, copy);
      });
    });
  }

  std::size_t scratch_to_select(std::uint32_t count) override { return count / 16 + 1; }

  void select(const Selection& selection, Stream stream) override {
    submit(stream, [selection] {
      std::memset(selection.scratch, 0xFF, selection.scratch_bytes);
      std::uint32_t listed = 0;
      for (std::uint32_t i = 0; i < selection.count; ++i) {
        if (selection.outcomes[i] == selection.wanted) selection.list[listed++] = i;
      }
      *selection.list_length = listed;
    });
  }

 private:
  using Queue = std::vector<std::function<void()>>;

  static constexpr std::align_val_t alignment{256};

  /// Null for a stream that was not opened here.
  Queue* queue_of(Stream stream) const {
    const auto found =
        std::ranges::find(queues_, reinterpret_cast<Queue*>(stream), &std::unique_ptr<Queue>::get);
    return found == queues_.end() ? nullptr : found->get();
  }

  void submit(Stream stream, std::function<void()> work) const {
    Queue* queue = queue_of(stream);
    if (queue == nullptr) return work();
    queue->push_back(std::move(work));
  }

  std::vector<std::unique_ptr<Queue>> queues_;
};

}  // namespace

std::unique_ptr<Executor> open_host() { return std::make_unique<HostExecutor>(); }

}  // namespace osculate::detail::device
