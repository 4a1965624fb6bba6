#include "io/formats/deforming_mesh.hpp"

#include "io/formats/mesh_file.hpp"

#include <osculate/limits.hpp>

#include <fmt/format.h>
#include <boost/pending/disjoint_sets.hpp>

#include <algorithm>
#include <tuple>

namespace osculate::io {
namespace {

/// The first difference that is not in a coordinate, or an empty string.
std::string difference_in_faces(const PolygonMesh& start, const PolygonMesh& end) {
  if (start.vertices.size() != end.vertices.size())
    return fmt::format("they have {} and {} vertices", start.vertices.size(), end.vertices.size());
  if (start.face_count() != end.face_count())
    return fmt::format("they have {} and {} faces", start.face_count(), end.face_count());
  for (std::size_t i = 0; i < start.face_count(); ++i) {
    if (std::ranges::equal(start.face(i), end.face(i))) continue;
    const auto first_corners = [i](const PolygonMesh& mesh) {
      const std::span<const std::uint32_t> face = mesh.face(i);
      return fmt::format("({}{})", fmt::join(face.first(std::min<std::size_t>(face.size(), 8)), ", "),
                         face.size() > 8 ? ", ..." : "");
    };
    return fmt::format("face {} has the vertices {} and {}, counted from 0", i, first_corners(start),
                       first_corners(end));
  }
  return {};
}

DeformingMesh welded(MeshFile start, std::span<const Vec3> end) {
  std::vector<bool> is_used(end.size());
  for (const space::Triangle& triangle : start.triangles) {
    for (const std::uint32_t vertex : triangle) is_used[vertex] = true;
  }
  std::vector<std::uint32_t> used;
  for (std::uint32_t vertex = 0; vertex < end.size(); ++vertex) {
    if (is_used[vertex]) used.push_back(vertex);
  }

  const auto path_of = [&](std::uint32_t vertex) {
    const Vec3 from = start.vertices[vertex];
    return std::tuple(from.x, from.y, from.z, end[vertex].x, end[vertex].y, end[vertex].z);
  };
  std::vector<std::uint32_t> sorted = used;
  std::ranges::stable_sort(sorted, {}, path_of);
  std::vector<std::uint32_t> firsts(end.size());
  for (std::size_t i = 0; i < sorted.size(); ++i)
    firsts[sorted[i]] =
        i > 0 && path_of(sorted[i]) == path_of(sorted[i - 1]) ? firsts[sorted[i - 1]] : sorted[i];

  DeformingMesh mesh;
  std::vector<std::uint32_t> new_numbers(end.size());
  for (const std::uint32_t vertex : used) {
    if (firsts[vertex] != vertex) continue;
    new_numbers[vertex] = static_cast<std::uint32_t>(mesh.start.size());
    mesh.start.push_back(start.vertices[vertex]);
    mesh.end.push_back(end[vertex]);
    mesh.file_numbers.push_back(vertex);
  }
  mesh.faces = std::move(start.triangles);
  for (space::Triangle& triangle : mesh.faces) {
    for (std::uint32_t& vertex : triangle) vertex = new_numbers[firsts[vertex]];
  }
  return mesh;
}

}  // namespace

std::vector<std::uint32_t> DeformingMesh::components() const {
  std::vector<std::array<std::uint32_t, 3>> sides;  // Both ends, and the face.
  for (std::uint32_t face = 0; face < faces.size(); ++face) {
    for (std::size_t i = 0; i < 3; ++i) {
      const auto [low, high] = std::minmax(faces[face][i], faces[face][(i + 1) % 3]);
      if (low != high) sides.push_back({low, high, face});
    }
  }
  std::ranges::sort(sides);
  boost::disjoint_sets_with_storage<> sets(faces.size());
  for (std::size_t i = 1; i < sides.size(); ++i) {
    if (sides[i][0] == sides[i - 1][0] && sides[i][1] == sides[i - 1][1])
      sets.union_set(sides[i][2], sides[i - 1][2]);
  }
  constexpr std::uint32_t unset = in_several - 1;
  std::vector<std::uint32_t> numbers(start.size(), unset);
  for (std::uint32_t face = 0; face < faces.size(); ++face) {
    const std::uint32_t own = sets.find_set(face);
    for (const std::uint32_t vertex : faces[face])
      numbers[vertex] = numbers[vertex] == unset || numbers[vertex] == own ? own : in_several;
  }
  return numbers;
}

DeformingMesh read_deforming_mesh(const std::string& start_path, const std::string& end_path) {
  PolygonMesh start = read_polygons(start_path);
  const PolygonMesh end = read_polygons(end_path);
  // The polygons are compared, since the same one may be cut into other triangles once it has moved.
  if (const std::string difference = difference_in_faces(start, end); !difference.empty())
    throw Error(fmt::format("{} and {} are not the same mesh: {}", start_path, end_path, difference));
  if (start.face_count() == 0) throw Error(start_path + ": the file has no faces");
  return welded(triangulated(std::move(start), start_path), end.vertices);
}

}  // namespace osculate::io
