#pragma once

#include "ccd/rigid2d/shape/shape_data.hpp"
#include "gpu/rigid2d/records.hpp"
#include "gpu/runtime/memory.hpp"

#include <span>
#include <vector>

namespace osculate::detail::device {

/// Shapes in a device's memory. Nothing is moved or freed before the table is, so kernels may run while it
/// grows.
class ShapeTable {
 public:
  explicit ShapeTable(Executor& executor) : executor_(executor), stream_(executor) {}

  /// At least what a shape adds to the memory that a table holds. It splits the shape into convex pieces, if
  /// the shape has no hull.
  [[nodiscard]] static std::size_t room_for(const ShapeData& shape);

  /// Copies them to the device, and waits for that. If it throws, none was added.
  void add(std::span<const ShapeData* const> shapes);

  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] const ShapeRecord* records() const { return records_; }

 private:
  std::byte* reserve(std::size_t bytes);

  Executor& executor_;
  std::vector<Block> blocks_;
  std::byte* spare_ = nullptr;  ///< What is left of the last small block.
  std::size_t spare_bytes_ = 0;
  ShapeRecord* records_ = nullptr;
  std::uint32_t size_ = 0;
  std::size_t capacity_ = 0;
  std::vector<std::byte> staged_;
  OwnStream stream_;
};

}  // namespace osculate::detail::device
