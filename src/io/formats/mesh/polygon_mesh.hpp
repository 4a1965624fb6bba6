#pragma once

#include <osculate/vec3.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace osculate::io {

/// Vertices and faces as a file has them. The functions that add to it throw `Error` for what no mesh may
/// hold, and the reader of the file adds the place.
struct PolygonMesh {
  void add_vertex(Vec3 vertex);
  /// Adds a corner to the face that `end_face` will close. The caller checks that the vertex exists.
  void add_corner(std::uint32_t vertex);
  /// Like `add_corner`, for a number from 0 in a file that has `vertex_count` vertices.
  void add_checked_corner(std::int64_t vertex, std::size_t vertex_count);
  void end_face();

  [[nodiscard]] std::size_t face_count() const { return face_starts.size() - 1; }
  [[nodiscard]] std::span<const std::uint32_t> face(std::size_t i) const {
    return std::span(corners).subspan(face_starts[i], face_starts[i + 1] - face_starts[i]);
  }

  std::vector<Vec3> vertices;
  std::vector<std::uint32_t> corners;         ///< The vertices of each face in turn.
  std::vector<std::uint32_t> face_starts{0};  ///< Places in `corners`, with one more for the end.
};

/// Checks the numbers in a header against the limits, before anything is read. @throws Error
void check_mesh_size(std::size_t vertices, std::size_t faces);

}  // namespace osculate::io
