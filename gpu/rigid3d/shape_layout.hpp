#pragma once

#include "ccd/rigid3d/shape/shape_data.hpp"
#include "gpu/rigid3d/records.hpp"
#include "gpu/runtime/memory.hpp"

namespace osculate::detail::device {

/// How a shape in space lies in a `ShapeTable`.
struct SpaceLayout {
  using Data = rigid3d::ShapeData;
  using Record = SpaceShapeRecord;

  static constexpr std::string_view name = "rigid3d shapes";
  static constexpr std::size_t alignment = alignof(rigid3d::SupportTable::Block);

  [[nodiscard]] static std::size_t bytes_of(const Data& shape);
  static Record write(const Data& shape, BumpAllocator& here, BumpAllocator& there);
};

}  // namespace osculate::detail::device
