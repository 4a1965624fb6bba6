#pragma once

#include <osculate/mesh.hpp>

#include <bit>
#include <cmath>
#include <random>
#include <vector>

namespace osculate::benchmark {

/// Each vertex starts anywhere in a cube of side 1, and moves by up to `travel` / 2 along each axis.
template <class Primitives>
std::vector<Primitives> random_primitives(std::size_t count, double travel) {
  std::mt19937_64 random(1);
  const auto number = [&random] { return static_cast<double>(random() >> 11U) * 0x1p-53 - 0.5; };
  std::vector<Primitives> queries(count);
  for (Primitives& query : queries) {
    std::array<linear::Path<Vec3>, 4> vertices;
    for (linear::Path<Vec3>& path : vertices) {
      path.start = {number(), number(), number()};
      path.end = path.start + travel * Vec3{number(), number(), number()};
    }
    query = std::bit_cast<Primitives>(vertices);
  }
  return queries;
}

/// Two rippled sheets of `side` by `side` vertices, one cell apart. The upper one comes down by `drop` cells.
struct Sheets {
  Sheets(std::uint32_t side, double drop) {
    for (const double level : {0.0, 1.0}) {
      const auto first = static_cast<std::uint32_t>(start.size());
      for (std::uint32_t k = 0; k < side * side; ++k) {
        const std::uint32_t row = k / side;
        const double x = k % side + 0.37 * level;
        const double y = row + 0.21 * level;
        start.push_back({x, y, level + 0.2 * std::sin(0.9 * x + level) * std::cos(0.7 * y)});
        end.push_back(start.back() + Vec3{0.1 * std::sin(y), 0.1 * std::cos(x), -drop * level});
        if (k % side == 0 || row == 0) continue;
        faces.push_back({first + k, first + k - 1, first + k - side});
        faces.push_back({first + k - 1, first + k - side - 1, first + k - side});
      }
    }
  }

  [[nodiscard]] linear::Mesh mesh() const { return {.start = start, .end = end, .faces = faces}; }

  std::vector<Vec3> start;
  std::vector<Vec3> end;
  std::vector<std::array<std::uint32_t, 3>> faces;
};

}  // namespace osculate::benchmark
