#pragma once

// The parts of a shape in space, as polygons to draw.

#include <osculate/space/shape.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace osculate::io {

/// The vector divided by its length, or 0 if it has none.
[[nodiscard]] Vec3 unit_or_zero(Vec3 v);
/// A unit vector at right angles to the unit vector `n`.
[[nodiscard]] Vec3 perpendicular_to(Vec3 n);

/// Convex polygons, to be rounded by a radius. A face may also have one corner or two.
struct DrawnPart {
  [[nodiscard]] std::size_t face_count() const { return starts.size() - 1; }
  [[nodiscard]] std::span<const std::uint32_t> face(std::size_t i) const {
    return std::span(corners).subspan(starts[i], starts[i + 1] - starts[i]);
  }
  void add_face(std::span<const std::uint32_t> face) {
    corners.insert(corners.end(), face.begin(), face.end());
    starts.push_back(static_cast<std::uint32_t>(corners.size()));
  }

  std::vector<Vec3> vertices;
  std::vector<std::uint32_t> corners;    ///< Of one face after another.
  std::vector<std::uint32_t> starts{0};  ///< Where each face starts in `corners`, and one more for the end.
  double radius = 0;
  /// If so, the faces go anticlockwise as seen from outside, and those that face away are hidden.
  bool is_convex = true;
};

/// One for each part of the shape. That of a half-space is empty, since only the scene knows how much to
/// show.
[[nodiscard]] std::vector<DrawnPart> drawn_parts(const space::Shape& shape);

/// A thin tiled slab that stands for a half-space. Its top covers the boundary within `reach` of the point
/// under `middle`.
[[nodiscard]] DrawnPart slab_of(const space::Part& half_space, Vec3 middle, double reach);

/// Merges the vertices that share a cell of a grid (Rossignac and Borrel's vertex clustering).
void merge_vertices(DrawnPart& part, double cell);

/// Merges vertices on ever coarser grids, from `cell` up to `largest_cell`, until the parts have at most
/// `most_faces`. Returns whether they had more.
bool simplify(std::span<DrawnPart> parts, std::size_t most_faces, double cell, double largest_cell);

}  // namespace osculate::io
