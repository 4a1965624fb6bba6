#pragma once

// Reads OBJ, STL, PLY and OFF files. docs/mesh-files.md says what each may hold.

#include "io/formats/mesh/polygon_mesh.hpp"

#include <osculate/space/shape.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace osculate::io {

struct MeshFile {
  std::vector<Vec3> vertices;  ///< In the file's order, with equal and unused ones.
  /// In the order of the file's faces. A face of n corners gives n - 2 triangles. A point cloud has none.
  std::vector<space::Triangle> triangles;
};

/// Reads the file in the format that its extension names.
///
/// @throws Error with the path and the cause, if the file cannot be read, is malformed or is past `limits`.
[[nodiscard]] MeshFile read_mesh(const std::string& path);

/// Like `read_mesh`, but leaves the faces as the file has them.
[[nodiscard]] PolygonMesh read_polygons(const std::string& path);

/// Cuts the faces of the file `path` into triangles. @throws Error with the path, as `triangulate` does.
[[nodiscard]] MeshFile triangulated(PolygonMesh mesh, const std::string& path);

enum class MeshFormat : std::uint8_t { obj, stl, ply, off };

/// Reads the bytes of a file. @throws Error with the cause, and in a text the line.
[[nodiscard]] PolygonMesh parse_polygons(std::string_view bytes, MeshFormat format);

}  // namespace osculate::io
