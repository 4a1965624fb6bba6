#pragma once

#include "ccd/rigid2d/shape/shape_data.hpp"
#include "gpu/rigid2d/records.hpp"
#include "gpu/runtime/memory.hpp"

namespace osculate::detail::device {

/// How a shape in the plane lies in a `ShapeTable`.
struct PlaneLayout {
  using Data = ShapeData;
  using Record = ShapeRecord;

  static constexpr std::string_view name = "rigid2d shapes";
  static constexpr std::size_t alignment = sizeof(HullCorner);

  /// It splits the shape into convex pieces, if the shape has no hull.
  [[nodiscard]] static std::size_t bytes_of(const Data& shape);
  static Record write(const Data& shape, BumpAllocator& here, BumpAllocator& there);
};

}  // namespace osculate::detail::device
