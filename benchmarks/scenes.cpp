#include "scenes.hpp"

#include <cmath>
#include <numbers>
#include <random>

namespace osculate::benchmark {

world::Scene gas(int count, double restitution) {
  std::mt19937_64 bits(1);
  const auto within = [&](double most) { return most * (static_cast<double>(bits() >> 11U) * 0x1p-52 - 1); };
  const int across = static_cast<int>(std::ceil(std::sqrt(count)));
  const double half = 1.25 * across;
  world::Scene scene;
  for (const Vec2 way : {Vec2{1, 0}, Vec2{0, 1}, Vec2{-1, 0}, Vec2{0, -1}})
    scene.bodies.push_back(
        {way.x == 0 ? Shape::box(half + 2, 1) : Shape::box(1, half + 2), {(half + 1) * way}, true});
  for (int i = 0; i < count; ++i) {
    std::vector<Vec2> vertices(3 + bits() % 6);
    double k = 0;
    for (Vec2& vertex : vertices) {
      const double angle = 2 * std::numbers::pi * (k++ + within(0.2)) / static_cast<double>(vertices.size());
      vertex = {0.5 * std::cos(angle), 0.5 * std::sin(angle)};
    }
    const std::div_t cell = std::div(i, across);
    const Vec2 position{2.5 * (cell.rem + 0.5) - half, 2.5 * (cell.quot + 0.5) - half};
    scene.bodies.push_back({.shape = Shape::polygon(vertices),
                            .state = {position, within(3), {within(5), within(5)}, within(10)},
                            .restitution = restitution});
  }
  return scene;
}

world::Scene pyramid(int rows, double restitution) {
  world::Scene scene{{0, -10},
                     {{.shape = Shape::box(rows, 1), .state = {{0, -1}}, .fixed = true, .friction = 0.6}}};
  const Shape box = Shape::box(0.5, 0.5);
  for (int row = 0; row < rows; ++row) {
    for (int k = row; k < rows; ++k)
      scene.bodies.push_back({.shape = box,
                              .state = {{1.125 * (k - (row + rows - 1) / 2.0), row + 0.5}},
                              .friction = 0.6,
                              .restitution = restitution});
  }
  return scene;
}

}  // namespace osculate::benchmark
