#pragma once

// A part that is given as triangles, with its equal vertices merged.

#include <osculate/space/shape.hpp>

#include <algorithm>
#include <span>
#include <vector>

namespace osculate::detail::rigid3d {

struct TriangleMesh {
  /// `given` must outlive the mesh, and `number` is its place in its shape.
  /// @throws Error if the part is invalid.
  TriangleMesh(const space::Part& given, std::uint32_t number);

  [[nodiscard]] std::array<Vec3, 3> corners_of(std::uint32_t triangle) const {
    const auto [a, b, c] = triangles[triangle];
    return {vertices[a], vertices[b], vertices[c]};
  }
  [[nodiscard]] bool has_corners(std::uint32_t triangle, std::span<const std::uint32_t> corners) const {
    const space::Triangle& own = triangles[triangle];
    return std::ranges::all_of(
        corners, [&own](std::uint32_t corner) { return std::ranges::find(own, corner) != own.end(); });
  }
  /// The triangles that have a vertex, in rising order.
  [[nodiscard]] std::span<const std::uint32_t> triangles_at(std::uint32_t vertex) const {
    return std::span(fans).subspan(first_in_fan[vertex], first_in_fan[vertex + 1] - first_in_fan[vertex]);
  }

  std::uint32_t part;
  std::uint32_t first_piece = 0;  ///< The number of triangle 0 among its shape's pieces.
  double radius;
  double reach = 0;  ///< At least the distance of every triangle from the origin.
  bool is_solid = false;

  std::span<const Vec3> vertices;  ///< As in the input.
  /// In the order of the input. Of equal vertices, the first stands for all.
  std::vector<space::Triangle> triangles;
  /// One triangle of each shell, with an area if any has one. A *shell* is a largest set of triangles that
  /// are connected through shared edges.
  std::vector<std::uint32_t> shells;
  std::vector<std::uint32_t> fans;
  std::vector<std::uint32_t> first_in_fan;  ///< For each vertex, and one more for the end.
};

}  // namespace osculate::detail::rigid3d
