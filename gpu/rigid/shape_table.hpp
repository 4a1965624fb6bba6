#pragma once

#include "gpu/runtime/memory.hpp"

#include <osculate/limits.hpp>

#include <algorithm>
#include <span>
#include <vector>

namespace osculate::detail::device {

/// Shapes in a device's memory. Nothing is moved or freed before the table is, so kernels may run while it
/// grows.
///
/// A `Layout` says how the shapes of one dimension lie there. It has the types `Data`, of a shape on the
/// host, and `Record`. Its `bytes_of(shape)` measures a shape's arrays, in multiples of its `alignment`. Its
/// `write(shape, here, there)` fills them in `here`, with pointers that are right once they are copied
/// `there`, and returns the record.
template <class Layout>
class ShapeTable {
 public:
  using Data = typename Layout::Data;
  using Record = typename Layout::Record;

  explicit ShapeTable(Executor& executor) : executor_(executor), stream_(executor) {}

  /// At least what a shape adds to the memory that a table holds. A small block is at least three quarters
  /// used. The list of records doubles, and the old ones are kept.
  [[nodiscard]] static std::size_t room_for(const Data& shape) {
    return Layout::bytes_of(shape) * 4 / 3 + 4 * sizeof(Record);
  }

  /// Copies them to the device, and waits for that. If it throws, none was added.
  void add(std::span<const Data* const> shapes) {
    if (shapes.empty()) return;
    const std::size_t size = size_ + shapes.size();
    if (size > INT32_MAX) throw Error("a device holds fewer than 2^31 shapes");
    std::size_t bytes = 0;
    for (const Data* shape : shapes) bytes += Layout::bytes_of(*shape);
    std::byte* const arrays = reserve(bytes);

    staged_.resize(bytes + shapes.size() * sizeof(Record));
    auto* const added = reinterpret_cast<Record*>(staged_.data() + bytes);
    BumpAllocator here(staged_.data(), Layout::alignment);
    BumpAllocator there(arrays, Layout::alignment);
    for (std::size_t i = 0; i < shapes.size(); ++i) added[i] = Layout::write(*shapes[i], here, there);

    Record* records = records_;
    const std::size_t capacity = size > capacity_ ? std::max(size, 2 * capacity_) : capacity_;
    if (capacity > capacity_) {
      records = reinterpret_cast<Record*>(
          blocks_.emplace_back(executor_, Memory::device, capacity * sizeof(Record)).data());
      if (size_ > 0) executor_.copy(records, records_, size_ * sizeof(Record), stream_.get());
    }
    if (bytes > 0) executor_.copy(arrays, staged_.data(), bytes, stream_.get());
    executor_.copy(records + size_, added, shapes.size() * sizeof(Record), stream_.get());
    executor_.wait(stream_.get());
    staged_ = {};
    records_ = records;
    capacity_ = capacity;
    size_ = static_cast<std::uint32_t>(size);
  }

  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] const Record* records() const { return records_; }

 private:
  /// Shapes that are added a few at a time share blocks of this size.
  static constexpr std::size_t small_block = std::size_t{64} << 10U;

  std::byte* reserve(std::size_t bytes) {
    if (bytes > small_block / 4) return blocks_.emplace_back(executor_, Memory::device, bytes).data();
    if (bytes > spare_bytes_) {
      spare_ = blocks_.emplace_back(executor_, Memory::device, small_block).data();
      spare_bytes_ = small_block;
    }
    spare_bytes_ -= bytes;
    return spare_ + spare_bytes_;
  }

  Executor& executor_;
  std::vector<Block> blocks_;
  std::byte* spare_ = nullptr;  ///< What is left of the last small block.
  std::size_t spare_bytes_ = 0;
  Record* records_ = nullptr;
  std::uint32_t size_ = 0;
  std::size_t capacity_ = 0;
  std::vector<std::byte> staged_;
  OwnStream stream_;
};

}  // namespace osculate::detail::device
