#include "io/formats/mesh/polygon_mesh.hpp"

#include "core/budget.hpp"

#include <osculate/limits.hpp>

#include <fmt/core.h>

#include <cmath>

namespace osculate::io {
namespace {

/// A deadline is looked at once in so many vertices or corners.
constexpr std::size_t items_between_looks = 1U << 14U;

}  // namespace

void check_mesh_size(std::size_t vertices, std::size_t faces) {
  if (faces > limits::triangles)
    throw Error(fmt::format("more than the limit of {} triangles", limits::triangles));
  if (vertices > 3 * limits::triangles)
    throw Error(fmt::format("more than the limit of {} vertices", 3 * limits::triangles));
}

void PolygonMesh::add_vertex(Vec3 vertex) {
  for (const double x : {vertex.x, vertex.y, vertex.z}) {
    if (!std::isfinite(x)) throw Error("a coordinate is not finite");
    if (std::abs(x) > limits::magnitude)
      throw Error(fmt::format("a coordinate is beyond the limit of {}", limits::magnitude));
  }
  vertices.push_back(vertex);
  check_mesh_size(vertices.size(), 0);
  if (vertices.size() % items_between_looks == 0) detail::stop_if_asked();
}

void PolygonMesh::add_corner(std::uint32_t vertex) {
  corners.push_back(vertex);
  // Each corner of a face but its first two adds a triangle.
  if (const std::size_t first_twos = 2 * face_starts.size(); corners.size() > first_twos)
    check_mesh_size(0, corners.size() - first_twos);
  if (corners.size() % items_between_looks == 0) detail::stop_if_asked();
}

void PolygonMesh::add_checked_corner(std::int64_t vertex, std::size_t vertex_count) {
  if (vertex < 0 || static_cast<std::size_t>(vertex) >= vertex_count) {
    throw Error(fmt::format("a face has the index {}, but the file has {} vertices, numbered from 0", vertex,
                            vertex_count));
  }
  add_corner(static_cast<std::uint32_t>(vertex));
}

void PolygonMesh::end_face() {
  if (const std::size_t count = corners.size() - face_starts.back(); count < 3)
    throw Error(fmt::format("a face needs at least three corners, and this one has {}", count));
  face_starts.push_back(static_cast<std::uint32_t>(corners.size()));
}

}  // namespace osculate::io
