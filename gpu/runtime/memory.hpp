#pragma once

// Owners of a device's memory and streams, and the layout of arrays in a block.

#include "gpu/runtime/executor.hpp"

#include <memory>

namespace osculate::detail::device {

/// A block of memory that is released when its owner is destroyed.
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

/// Device memory for the work that a stream is given while the result lives.
inline auto borrow(Executor& executor, std::size_t bytes, Stream stream) {
  const auto give_back = [&executor, stream](std::byte* block) { executor.give_back(block, stream); };
  return std::unique_ptr<std::byte, decltype(give_back)>(
      static_cast<std::byte*>(executor.borrow(bytes, stream)), give_back);
}

/// A stream that is waited for and closed when its owner is destroyed. Declare it after the memory that its
/// work uses.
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
class BumpAllocator {
 public:
  explicit BumpAllocator(std::byte* block, std::size_t alignment = 256)
      : block_(block), alignment_(alignment) {}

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
