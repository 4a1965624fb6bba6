#include "ccd/rigid3d/shape/triangle_mesh.hpp"

#include "ccd/rigid3d/shape/predicates.hpp"
#include "ccd/search/input_checks.hpp"
#include "numeric/rounding.hpp"

#include <osculate/limits.hpp>

#include <boost/pending/disjoint_sets.hpp>

#include <numeric>
#include <string>

namespace osculate::detail::rigid3d {
namespace {

using DisjointSets = boost::disjoint_sets_with_storage<>;

void check_mesh(const space::Part& part) {
  check_size(part.radius, "", "the radius");
  if (part.half_space) throw Error("a half-space cannot have triangles");
  for (const Vec3 vertex : part.vertices) check_vector(vertex, "", "a coordinate");
  for (std::size_t i = 0; i < part.triangles.size(); ++i) {
    if (const std::uint32_t highest = std::ranges::max(part.triangles[i]); highest >= part.vertices.size()) {
      throw Error("triangle " + std::to_string(i) + " has the index " + std::to_string(highest) +
                  ", but there are only " + std::to_string(part.vertices.size()) + " vertices");
    }
  }
}

/// For each vertex, the first that is equal to it.
std::vector<std::uint32_t> first_equal_vertices(std::span<const Vec3> vertices) {
  std::vector<std::tuple<double, double, double, std::uint32_t>> sorted;
  sorted.reserve(vertices.size());
  for (const Vec3 v : vertices) sorted.emplace_back(v.x, v.y, v.z, static_cast<std::uint32_t>(sorted.size()));
  std::ranges::sort(sorted);
  std::vector<std::uint32_t> firsts(vertices.size());
  std::uint32_t first = std::get<3>(sorted.front());
  for (const auto& [x, y, z, number] : sorted) {
    if (vertices[first] != Vec3{x, y, z}) first = number;
    firsts[number] = first;
  }
  return firsts;
}

void list_fans(TriangleMesh& mesh) {
  std::vector<std::uint32_t>& first = mesh.first_in_fan;
  const auto each_vertex = [&mesh](std::uint32_t triangle, auto visit) {
    const auto [a, b, c] = mesh.triangles[triangle];
    visit(a);
    if (b != a) visit(b);
    if (c != a && c != b) visit(c);
  };
  first.assign(mesh.vertices.size() + 1, 0);
  for (std::uint32_t i = 0; i < mesh.triangles.size(); ++i)
    each_vertex(i, [&first](std::uint32_t vertex) { ++first[vertex]; });
  // Each entry starts at the end of its vertex's run, and moves back as the run is filled.
  std::partial_sum(first.begin(), first.end(), first.begin());
  mesh.fans.resize(first.back());
  for (auto i = static_cast<std::uint32_t>(mesh.triangles.size()); i-- > 0;)
    each_vertex(i, [&](std::uint32_t vertex) { mesh.fans[--first[vertex]] = i; });
}

/// Joins the triangles that share an edge. Returns an edge that is in an odd number of triangles, if any is.
std::optional<std::array<std::uint32_t, 2>> join_across_edges(const TriangleMesh& mesh, DisjointSets& sets) {
  std::optional<std::array<std::uint32_t, 2>> open_edge;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> sides;  // The higher end, and the triangle.
  for (std::uint32_t vertex = 0; vertex < mesh.vertices.size(); ++vertex) {
    sides.clear();
    for (const std::uint32_t triangle : mesh.triangles_at(vertex)) {
      const space::Triangle& ends = mesh.triangles[triangle];
      for (std::size_t i = 0; i < 3; ++i) {
        const auto [low, high] = std::minmax(ends[i], ends[(i + 1) % 3]);
        if (low == vertex && high != vertex) sides.emplace_back(high, triangle);
      }
    }
    std::ranges::sort(sides);
    for (std::size_t i = 0, end = 0; i < sides.size(); i = end) {
      for (; end < sides.size() && sides[end].first == sides[i].first; ++end)
        sets.union_set(sides[i].second, sides[end].second);
      if ((end - i) % 2 == 1 && !open_edge) open_edge = {vertex, sides[i].first};
    }
  }
  return open_edge;
}

std::vector<std::uint32_t> one_of_each_shell(const TriangleMesh& mesh, DisjointSets& sets) {
  enum class Found : std::uint8_t { none, without_area, with_area };
  std::vector<Found> found(mesh.triangles.size(), Found::none);
  std::vector<std::uint32_t> shells;
  for (const Found kind : {Found::with_area, Found::without_area}) {
    for (std::uint32_t i = 0; i < mesh.triangles.size(); ++i) {
      Found& of_shell = found[sets.find_set(i)];
      if (of_shell != Found::none) continue;
      const auto [a, b, c] = mesh.corners_of(i);
      if (kind == Found::with_area && exact_normal(a, b, c).is_zero()) continue;
      of_shell = kind;
      shells.push_back(i);
    }
  }
  return shells;
}

}  // namespace

TriangleMesh::TriangleMesh(const space::Part& given, std::uint32_t number)
    : part(number), radius(given.radius), vertices(given.vertices), triangles(given.triangles) {
  check_mesh(given);
  const std::vector<std::uint32_t> firsts = first_equal_vertices(vertices);
  for (space::Triangle& triangle : triangles) {
    for (std::uint32_t& vertex : triangle) vertex = firsts[vertex];
  }
  list_fans(*this);
  for (std::uint32_t vertex = 0; vertex < vertices.size(); ++vertex) {
    if (!triangles_at(vertex).empty()) reach = std::max(reach, above(inflated(length(vertices[vertex]))));
  }
  DisjointSets sets(triangles.size());
  const std::optional<std::array<std::uint32_t, 2>> open_edge = join_across_edges(*this, sets);
  is_solid = given.solid.value_or(!open_edge);
  if (is_solid && open_edge) {
    throw Error("a solid mesh must be closed, but the edge from vertex " + std::to_string((*open_edge)[0]) +
                " to vertex " + std::to_string((*open_edge)[1]) + " is in an odd number of triangles");
  }
  shells = one_of_each_shell(*this, sets);
}

}  // namespace osculate::detail::rigid3d
