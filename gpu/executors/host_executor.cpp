// The executor that runs each call at once, in the host's own memory. New memory holds rubbish, and threads
// run in no set order, as on a device.

#include "core/environment.hpp"
#include "gpu/executors/executors.hpp"
#include "gpu/executors/kernels.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <cstring>
#include <new>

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

  void* borrow(std::size_t bytes, Stream /*stream*/) override { return allocate(Memory::device, bytes); }
  void give_back(void* block, Stream /*stream*/) noexcept override { release(Memory::device, block); }

  Stream open_stream() override { return nullptr; }
  void close_stream(Stream /*stream*/) noexcept override {}
  void wait(Stream /*stream*/) override {}

  void copy(void* to, const void* from, std::size_t bytes, Stream /*stream*/) override {
    std::memcpy(to, from, bytes);
  }

  void launch(KernelName kernel, const Items& items, const void* job, Stream /*stream*/) override {
    with_kernel(kernel, [&]<class Kernel>(Kernel /*tag*/) {
      run_kernel<Kernel>(items, *static_cast<const typename Kernel::Job*>(job));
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

 private:
  static constexpr std::align_val_t alignment{256};
};

}  // namespace

std::unique_ptr<Executor> open_host() { return std::make_unique<HostExecutor>(); }

}  // namespace osculate::detail::device
