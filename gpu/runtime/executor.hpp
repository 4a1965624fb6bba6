#pragma once

// All that the runtime asks of a device. One executor implements it with CUDA and one on the host, and all
// other code is the same for both.

#include "gpu/runtime/kernel.hpp"

#include <cstddef>

namespace osculate::detail::device {

/// Work on one stream runs in order. Null is the default stream.
using Stream = CUstream_st*;

enum class Memory : std::uint8_t { device, pinned };

/// The queries whose outcome is `wanted`, in order, go to `list`, and their number to `list_length`.
struct Selection {
  const Progress* outcomes;
  std::uint32_t count;
  Progress wanted;
  std::uint32_t* list;
  std::uint32_t* list_length;
  void* scratch;
  std::size_t scratch_bytes;
};

/// `values`, in the order of their `keys`, go to `sorted_values`. Those of equal keys keep their order.
struct Sorting {
  std::uint32_t count;
  std::uint64_t* keys;
  std::uint32_t* values;
  std::uint64_t* sorted_keys;
  std::uint32_t* sorted_values;
  void* scratch;
  std::size_t scratch_bytes;
};

/// Members that take a stream return at once, except `wait`. They throw `Error` for a call that fails.
class Executor {
 public:
  Executor() = default;
  Executor(const Executor&) = delete;
  Executor(Executor&&) = delete;
  Executor& operator=(const Executor&) = delete;
  Executor& operator=(Executor&&) = delete;
  virtual ~Executor() = default;

  [[nodiscard]] virtual std::size_t free_memory() = 0;
  /// Aligned to 256 bytes.
  [[nodiscard]] virtual void* allocate(Memory memory, std::size_t bytes) = 0;
  virtual void release(Memory memory, void* block) noexcept = 0;
  /// Device memory for the work that a stream is given between these two calls.
  [[nodiscard]] virtual void* borrow(std::size_t bytes, Stream stream) = 0;
  virtual void give_back(void* block, Stream stream) noexcept = 0;

  [[nodiscard]] virtual Stream open_stream() = 0;
  /// Waits for it first.
  virtual void close_stream(Stream stream) noexcept = 0;
  virtual void wait(Stream stream) = 0;

  /// Between any two kinds of memory.
  virtual void copy(void* to, const void* from, std::size_t bytes, Stream stream) = 0;
  virtual void fill(void* block, int byte, std::size_t bytes, Stream stream) = 0;

  /// A kernel's first launch loads it and may grow the device's stacks, and both can wait for other work.
  /// This does so now, for the kernels of one `KernelName::kind` and for those that select and sort.
  virtual void load_kernels(std::string_view kind) = 0;
  /// `job` points to the kernel's own type of job, which is copied before this returns. Use the free function
  /// `launch`, which checks that type.
  virtual void launch(KernelName kernel, const Items& items, const void* job, Stream stream) = 0;
  /// The bytes of scratch memory that `select` needs for so many queries.
  [[nodiscard]] virtual std::size_t scratch_to_select(std::uint32_t count) = 0;
  virtual void select(const Selection& selection, Stream stream) = 0;
  [[nodiscard]] virtual std::size_t scratch_to_sort(std::uint32_t count) = 0;
  virtual void sort(const Sorting& sorting, Stream stream) = 0;
};

template <class Kernel>
void launch(Executor& executor, const Items& items, const typename Kernel::Job& job, Stream stream) {
  executor.launch(Kernel::name, items, &job, stream);
}

}  // namespace osculate::detail::device
