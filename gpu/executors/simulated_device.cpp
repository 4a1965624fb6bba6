// The host executor, made as unhelpful as a device may be, so that faults in the pipeline show without one.
//
// - The device's memory is closed to the host, except while a stream's work runs.
// - A kernel that could follow a pointer into the host's memory is an error.
// - The work of every stream, the default one too, waits until someone waits for it.
// - Until then, the host's memory that a copy will fill holds rubbish.

#include "gpu/executors/executors.hpp"
#include "gpu/executors/isolated_memory.hpp"
#include "gpu/executors/job_pointers.hpp"

#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <list>
#include <mutex>
#include <utility>

namespace osculate::detail::device {
namespace {

class SimulatedDevice final : public Executor {
 public:
  std::size_t free_memory() override { return SIZE_MAX; }

  void* allocate(Memory memory, std::size_t bytes) override {
    const std::scoped_lock lock(mutex_);
    return memory == Memory::device ? memory_.allocate(bytes) : host_->allocate(memory, bytes);
  }

  void release(Memory memory, void* block) noexcept override {
    const std::scoped_lock lock(mutex_);
    memory == Memory::device ? memory_.release(block) : host_->release(memory, block);
  }

  void* borrow(std::size_t bytes, Stream /*stream*/) override { return allocate(Memory::device, bytes); }

  void give_back(void* block, Stream stream) noexcept override {
    const std::scoped_lock lock(mutex_);
    Queue& queue = queue_of(stream);
    queue.work.empty() ? memory_.release(block) : queue.given_back.push_back(block);
  }

  Stream open_stream() override {
    const std::scoped_lock lock(mutex_);
    return reinterpret_cast<Stream>(&queues_.emplace_back());
  }

  // The work that is left is dropped. Nobody can read its results.
  void close_stream(Stream stream) noexcept override {
    const std::scoped_lock lock(mutex_);
    const Queue* const closed = &queue_of(stream);
    for (void* const block : closed->given_back) memory_.release(block);
    queues_.remove_if([closed](const Queue& queue) { return &queue == closed; });
  }

  void wait(Stream stream) override {
    const std::scoped_lock lock(mutex_);
    const Queue queue = std::exchange(queue_of(stream), {});
    if (queue.work.empty()) return;
    const IsolatedMemory::Access access(memory_);
    // While the lock is held, this thread must not take up another task that uses the device.
    tbb::this_task_arena::isolate([&queue] {
      for (const auto& work : queue.work) work();
    });
    for (void* const block : queue.given_back) memory_.release(block);
  }

  void copy(void* to, const void* from, std::size_t bytes, Stream stream) override {
    const std::scoped_lock lock(mutex_);
    Queue& queue = queue_of(stream);
    for (const void* const first : {static_cast<const void*>(to), from}) {
      if (memory_.holds(first, 1) && !memory_.holds(first, bytes))
        throw Error("a copy runs past the end of a block on the device");
    }
    const Bytes target(static_cast<const std::byte*>(to), bytes);
    const auto overlaps = [target](Bytes source) {
      return std::less()(source.data(), target.data() + target.size()) &&
             std::less()(target.data(), source.data() + source.size());
    };
    if (!memory_.holds(to, 1) && std::ranges::none_of(queue.sources, overlaps)) std::memset(to, 0xFF, bytes);
    queue.sources.emplace_back(static_cast<const std::byte*>(from), bytes);
    queue.work.emplace_back([=, this] { host_->copy(to, from, bytes, nullptr); });
  }

  void fill(void* block, int byte, std::size_t bytes, Stream stream) override {
    submit(stream, [=, this] {
      if (!memory_.holds(block, bytes)) throw Error("a fill is not within a block on the device");
      host_->fill(block, byte, bytes, nullptr);
    });
  }

  void load_kernels(std::string_view /*kind*/) override {}

  void launch(KernelName kernel, const Items& items, const void* job, Stream stream) override {
    with_kernel(kernel, [&]<class Kernel>(Kernel /*tag*/) {
      submit(stream, [this, items, arguments = *static_cast<const typename Kernel::Job*>(job)] {
        const auto check = [this](const void* pointer) { check_on_device(pointer, Kernel::name.stage); };
        visit_each(check, items.list, items.list_length);
        for_each_pointer(arguments, check);
        host_->launch(Kernel::name, items, &arguments, nullptr);
      });
    });
  }

  std::size_t scratch_to_select(std::uint32_t count) override { return host_->scratch_to_select(count); }

  void select(const Selection& selection, Stream stream) override {
    submit(stream, [this, selection] {
      const auto check = [this](const void* pointer) { check_on_device(pointer, "select"); };
      visit_each(check, selection.outcomes, selection.list, selection.list_length, selection.scratch);
      host_->select(selection, nullptr);
    });
  }

  std::size_t scratch_to_sort(std::uint32_t count) override { return host_->scratch_to_sort(count); }

  void sort(const Sorting& sorting, Stream stream) override {
    submit(stream, [this, sorting] {
      const auto check = [this](const void* pointer) { check_on_device(pointer, "sort"); };
      for_each_pointer(sorting, check);
      host_->sort(sorting, nullptr);
    });
  }

 private:
  using Bytes = std::span<const std::byte>;

  struct Queue {
    std::vector<std::function<void()>> work{};
    std::vector<Bytes> sources{};     ///< What its copies will read.
    std::vector<void*> given_back{};  ///< Blocks to release after its work.
  };

  Queue& queue_of(Stream stream) {
    return stream == nullptr ? default_queue_ : *reinterpret_cast<Queue*>(stream);
  }

  void submit(Stream stream, std::function<void()> work) {
    const std::scoped_lock lock(mutex_);
    queue_of(stream).work.push_back(std::move(work));
  }

  void check_on_device(const void* pointer, std::string_view kernel) const {
    if (pointer != nullptr && !memory_.holds(pointer))
      throw Error("the kernel \"" + std::string(kernel) +
                  "\" was given a pointer that is not into the device's memory");
  }

  std::unique_ptr<Executor> host_ = open_host();
  std::mutex mutex_;
  IsolatedMemory memory_;
  Queue default_queue_;
  std::list<Queue> queues_;
};

}  // namespace

std::unique_ptr<Executor> open_simulated_device() { return std::make_unique<SimulatedDevice>(); }

}  // namespace osculate::detail::device
