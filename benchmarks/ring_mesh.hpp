#pragma once

#include <osculate/space/shape.hpp>

#include <cmath>
#include <numbers>

namespace osculate::benchmark {

/// A torus about the z axis, with 2 `around` `across` triangles. It has vertices on its inner and outer
/// equators if `across` is even.
inline space::Shape ring_mesh(double radius, double tube, std::uint32_t around, std::uint32_t across) {
  using std::numbers::pi;
  std::vector<Vec3> vertices;
  std::vector<space::Triangle> triangles;
  const auto number = [&](std::uint32_t i, std::uint32_t j) { return i % around * across + j % across; };
  for (std::uint32_t i = 0; i < around; ++i) {
    for (std::uint32_t j = 0; j < across; ++j) {
      const double out = radius + tube * std::cos(2 * pi * j / across);
      vertices.push_back({out * std::cos(2 * pi * i / around), out * std::sin(2 * pi * i / around),
                          tube * std::sin(2 * pi * j / across)});
      triangles.push_back({number(i, j), number(i + 1, j), number(i + 1, j + 1)});
      triangles.push_back({number(i, j), number(i + 1, j + 1), number(i, j + 1)});
    }
  }
  return space::Shape::mesh(vertices, triangles);
}

}  // namespace osculate::benchmark
