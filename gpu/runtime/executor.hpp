#pragma once

// All that the pipeline asks of a device. Everything above this is the same for CUDA and for the host.

#include "gpu/rigid2d/job.hpp"

#include <cstddef>
#include <memory>

namespace osculate::detail::device {

/// Work on one stream runs in order. Null is the default stream.
using Stream = CUstream_st*;

enum class Memory : std::uint8_t { device, pinned };

/// The queries whose outcome is `wanted`, in order, go to `list`, and their number to `listed`.
struct Selection {
  const Progress* outcomes;
  std::uint32_t count;
  Progress wanted;
  std::uint32_t* list;
  std::uint32_t* listed;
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
  virtual void launch(Kernel kernel, const Job& job, Stream stream) = 0;
  [[nodiscard]] virtual std::size_t scratch_to_select(std::uint32_t count) = 0;
  virtual void select(const Selection& selection, Stream stream) = 0;
};

[[nodiscard]] std::unique_ptr<Executor> open_host();

/// What the library `osculate::cuda` adds. Both throw `Error`, and say why, if there is no device to use.
struct CudaLayer {
  int (*current_device)();
  std::unique_ptr<Executor> (*open)(int device);
};

/// That library sets this before `main`, or else it stays null.
extern const CudaLayer* linked_cuda_layer;

/// @throws Error if it is not linked.
[[nodiscard]] const CudaLayer& cuda_layer();

/// For CUDA, on the calling thread's device.
[[nodiscard]] std::unique_ptr<Executor> open(gpu::Pipeline::Executor kind);

/// Memory that is released with this.
class Block {
 public:
  Block() = default;
  Block(Executor& executor, Memory memory, std::size_t bytes)
      : data_(static_cast<std::byte*>(executor.allocate(memory, bytes)), {&executor, memory}), size_(bytes) {}

  [[nodiscard]] std::byte* data() const { return data_.get(); }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  struct Release {
    void operator()(std::byte* block) const { executor->release(memory, block); }
    Executor* executor;
    Memory memory;
  };

  std::unique_ptr<std::byte, Release> data_;
  std::size_t size_ = 0;
};

/// A stream that is waited for and closed with this. Declare it after the memory that its work uses.
class OwnStream {
 public:
  explicit OwnStream(Executor& executor) : stream_(executor.open_stream(), {&executor}) {}

  [[nodiscard]] Stream get() const { return stream_.get(); }

 private:
  struct Close {
    void operator()(Stream stream) const { executor->close_stream(stream); }
    Executor* executor;
  };

  std::unique_ptr<CUstream_st, Close> stream_;
};

/// Cuts arrays out of a block, one after another. On a null block it only measures.
class Carver {
 public:
  explicit Carver(std::byte* block, std::size_t alignment = 256) : block_(block), alignment_(alignment) {}

  template <class Value>
  Value* take(std::size_t count) {
    std::byte* const first = block_ == nullptr ? nullptr : block_ + used_;
    used_ += (count * sizeof(Value) + alignment_ - 1) / alignment_ * alignment_;
    return reinterpret_cast<Value*>(first);
  }

  [[nodiscard]] std::size_t used() const { return used_; }

 private:
  std::byte* block_;
  std::size_t alignment_;
  std::size_t used_ = 0;
};

}  // namespace osculate::detail::device
