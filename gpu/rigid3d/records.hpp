#pragma once

#include "ccd/rigid3d/shape/support_table.hpp"
#include "gpu/rigid/shape_box.hpp"

namespace osculate::detail::device {

/// A shape in space, as it lies in a device's memory. Every pointer here is into that memory.
struct SpaceShapeRecord {
  /// None if the shape has a mesh or many parts, whose queries the device leaves to the CPU.
  std::span<const rigid3d::SupportTable> parts;
  double reach;  ///< At least the distance of every vertex from the origin.
  ShapeBox box;
};

}  // namespace osculate::detail::device
