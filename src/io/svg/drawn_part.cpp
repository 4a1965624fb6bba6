#include "io/svg/drawn_part.hpp"

#include "ccd/rigid3d/shape/hull_faces.hpp"
#include "core/budget.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

namespace osculate::io {

Vec3 unit_or_zero(Vec3 v) {
  const double length = std::hypot(v.x, v.y, v.z);
  return length > 0 ? Vec3{v.x / length, v.y / length, v.z / length} : Vec3{};
}

Vec3 perpendicular_to(Vec3 n) {
  return unit_or_zero(cross(std::abs(n.y) < 0.8 ? Vec3{0, 1, 0} : Vec3{0, 0, -1}, n));
}

std::vector<DrawnPart> drawn_parts(const space::Shape& shape) {
  std::vector<DrawnPart> drawn;
  for (const space::Part& part : shape.parts()) {
    DrawnPart& next = drawn.emplace_back();
    next.vertices = part.vertices;
    next.radius = part.radius;
    next.is_convex = part.triangles.empty();
    for (const space::Triangle& triangle : part.triangles) next.add_face(triangle);
  }
  detail::rigid3d::visit_hull_faces(
      shape, [&drawn](std::size_t part, std::span<const std::uint32_t> face) { drawn[part].add_face(face); });
  return drawn;
}

DrawnPart slab_of(const space::Part& half_space, Vec3 middle, double reach) {
  constexpr std::uint32_t tiles = 10;
  const auto [normal, offset] = half_space.half_space.value_or(space::HalfSpace());
  const Vec3 n = unit_or_zero(normal);
  const Vec3 top = middle + (offset / dot(normal, n) + half_space.radius - dot(n, middle)) * n;
  const Vec3 u = reach * perpendicular_to(n);
  const Vec3 v = cross(n, u);

  DrawnPart slab;
  const auto at = [](std::uint32_t i, std::uint32_t j) { return i * (tiles + 1) + j; };
  for (std::uint32_t i = 0; i <= tiles; ++i) {
    for (std::uint32_t j = 0; j <= tiles; ++j) {
      slab.vertices.push_back(top + (2.0 * i / tiles - 1) * u + (2.0 * j / tiles - 1) * v);
      if (i > 0 && j > 0) slab.add_face(std::array{at(i - 1, j - 1), at(i, j - 1), at(i, j), at(i - 1, j)});
    }
  }
  const std::array rim{at(0, 0), at(tiles, 0), at(tiles, tiles), at(0, tiles)};
  const std::uint32_t under = at(tiles, tiles) + 1;
  for (std::uint32_t k = 0; k < 4; ++k) {
    slab.vertices.push_back(slab.vertices[rim[k]] - reach / 20 * n);
    slab.add_face(std::array{rim[(k + 1) % 4], rim[k], under + k, under + (k + 1) % 4});
  }
  slab.add_face(std::array{under + 3, under + 2, under + 1, under});
  return slab;
}

void merge_vertices(DrawnPart& part, double cell) {
  DrawnPart merged;
  merged.radius = part.radius;
  merged.is_convex = part.is_convex;
  constexpr std::uint32_t unseen = UINT32_MAX;
  std::vector<std::uint32_t> numbers(part.vertices.size(), unseen);
  std::map<std::array<double, 3>, std::uint32_t> cells;
  const auto number_of = [&](std::uint32_t corner) {
    if (numbers[corner] != unseen) return numbers[corner];
    const Vec3 p = part.vertices[corner];
    const auto [found, is_new] =
        cells.try_emplace({std::floor(p.x / cell), std::floor(p.y / cell), std::floor(p.z / cell)},
                          static_cast<std::uint32_t>(merged.vertices.size()));
    if (is_new) merged.vertices.push_back(p);
    return numbers[corner] = found->second;
  };

  // A face that shrinks to a segment or a point still has a size if it is rounded.
  std::set<std::vector<std::uint32_t>> thin;
  std::vector<std::uint32_t> face;
  for (std::size_t i = 0; i < part.face_count(); ++i) {
    if (i % 4096 == 0) detail::stop_if_asked();
    face.clear();
    for (const std::uint32_t corner : part.face(i)) {
      const std::uint32_t number = number_of(corner);
      if (face.empty() || (number != face.back() && number != face.front())) face.push_back(number);
    }
    if (face.size() > 2 || ((part.radius > 0 || part.face(i).size() < 3) && thin.insert(face).second))
      merged.add_face(face);
  }
  part = std::move(merged);
}

bool simplify(std::span<DrawnPart> parts, std::size_t most_faces, double cell, double largest_cell) {
  const auto has_too_many = [&] {
    return std::accumulate(parts.begin(), parts.end(), std::size_t{0},
                           [](std::size_t sum, const DrawnPart& part) { return sum + part.face_count(); }) >
           most_faces;
  };
  if (!has_too_many()) return false;
  while (cell > 0 && cell <= largest_cell && has_too_many()) {
    for (DrawnPart& part : parts) merge_vertices(part, cell);
    cell *= 1.4;
  }
  return true;
}

}  // namespace osculate::io
