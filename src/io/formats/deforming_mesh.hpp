#pragma once

#include "io/formats/mesh/polygon_mesh.hpp"

#include <osculate/mesh.hpp>

#include <string>

namespace osculate::io {

/// A mesh from two files, which have its vertices at the start and at the end of a step.
///
/// Unused vertices are left out, and vertices that are equal in both files are merged. Otherwise the
/// triangles of an STL file, and those beside a seam in a texture, would touch from the start.
struct DeformingMesh {
  [[nodiscard]] linear::Mesh view() const { return {.start = start, .end = end, .faces = faces}; }
  static constexpr std::uint32_t in_several = UINT32_MAX;
  /// For each vertex, the number of its component, which is a largest set of faces that are connected through
  /// shared edges. A vertex at which components are pinned together has `in_several`.
  [[nodiscard]] std::vector<std::uint32_t> components() const;

  std::vector<Vec3> start;
  std::vector<Vec3> end;
  std::vector<std::array<std::uint32_t, 3>> faces;  ///< Polygons are cut as they lie at the start.
  /// For each vertex, its number in the files. Of merged vertices it is the lowest.
  std::vector<std::uint32_t> file_numbers;
};

/// @throws Error if a file cannot be read or has no faces, or if the files differ in more than coordinates.
[[nodiscard]] DeformingMesh read_deforming_mesh(const std::string& start_path, const std::string& end_path);

}  // namespace osculate::io
