#pragma once

// Owners of a device's memory and streams, and the layout of arrays in a block.

#include "gpu/runtime/executor.hpp"

#include <memory>
#include <span>
#include <vector>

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

/// Copies an array to a new block, which it adds to `blocks`. The array must live until the stream is waited
/// for.
template <class Value>
Value* upload(Executor& executor, std::span<const Value> values, std::vector<Block>& blocks, Stream stream) {
  const Block& block = blocks.emplace_back(executor, Memory::device, values.size_bytes());
  executor.copy(block.data(), values.data(), block.size(), stream);
  return reinterpret_cast<Value*>(block.data());
}

/// Waits for the stream, and returns a value from the device's memory.
template <class Value>
Value read_back(Executor& executor, const Value* on_device, Stream stream) {
  Value value{};
  executor.copy(&value, on_device, sizeof value, stream);
  executor.wait(stream);
  return value;
}

struct GiveBack {
  void operator()(std::byte* block) const { executor->give_back(block, stream); }
  Executor* executor;
  Stream stream;
};

/// Device memory for the work that a stream is given while this lives.
using Borrowed = std::unique_ptr<std::byte, GiveBack>;

inline Borrowed borrow(Executor& executor, std::size_t bytes, Stream stream) {
  return {static_cast<std::byte*>(executor.borrow(bytes, stream)), {&executor, stream}};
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

  /// Points each of `arrays` to room for so many values.
  template <class... Values>
  void take_each(std::size_t count, Values*&... arrays) {
    ((arrays = take<Values>(count)), ...);
  }

  [[nodiscard]] std::size_t used() const { return used_; }

 private:
  std::byte* block_;
  std::size_t alignment_;
  std::size_t used_ = 0;
};

inline Sorting cut_sorting(Executor& executor, BumpAllocator& allocator, std::uint32_t count) {
  Sorting sorting{};
  sorting.count = count;
  allocator.take_each(count, sorting.keys, sorting.values, sorting.sorted_keys, sorting.sorted_values);
  sorting.scratch_bytes = executor.scratch_to_sort(count);
  sorting.scratch = allocator.take<std::byte>(sorting.scratch_bytes);
  return sorting;
}

}  // namespace osculate::detail::device
