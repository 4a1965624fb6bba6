#include "scenes.hpp"

#include "world_dice.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

namespace osculate::benchmark {
namespace {

constexpr Vec2 usual_gravity{0, -10};

world::SceneBody free_box(Vec2 centre, Vec2 half) {
  return {.shape = Shape::box(half.x, half.y), .state = {centre}, .friction = 0.5};
}

world::SceneBody fixed_box(Vec2 centre, Vec2 half) {
  world::SceneBody body = free_box(centre, half);
  body.fixed = true;
  return body;
}

world::Scene empty_pit(double half_width, double half_height) {
  world::Scene scene{usual_gravity, {fixed_box({0, -0.5}, {half_width + 1, 0.5})}};
  for (const double side : {-1, 1})
    scene.bodies.push_back(fixed_box({side * (half_width + 0.5), half_height}, {0.5, half_height}));
  return scene;
}

std::vector<Vec2> box_corners(Vec2 half) { return {-half, {half.x, -half.y}, half, {-half.x, half.y}}; }

/// A convex polygon, up to 2 across. A sixth of them are boxes.
std::vector<Vec2> pebble(plain::Dice& dice) {
  const int most_corners = dice.whole(3, 8);
  const Vec2 half{dice.between(0.3, 1), dice.between(0.05, 1)};
  if (most_corners == 4) return box_corners(half);
  std::vector<Vec2> corners(dice.whole(3, most_corners));
  double k = 0;
  for (Vec2& corner : corners) {
    const double angle =
        2 * std::numbers::pi * (k++ + dice.within(0.3)) / static_cast<double>(corners.size());
    corner = {half.x * std::cos(angle), half.y * std::sin(angle)};
  }
  return corners;
}

/// The `k`th body of a heap: a ball, a box and a polygon in turn, none further than 0.35 from its origin.
world::SceneBody heap_body(plain::Dice& dice, int k) {
  if (k % 3 == 0) return {.shape = Shape::circle({}, dice.between(0.15, 0.3)), .friction = 0.5};
  std::vector<Vec2> corners =
      k % 3 == 1 ? box_corners({dice.between(0.1, 0.3), dice.between(0.1, 0.3)}) : pebble(dice);
  double scale = 1;
  for (const Vec2 corner : corners) scale = std::min(scale, 0.35 / std::hypot(corner.x, corner.y));
  for (Vec2& corner : corners) corner = scale * corner;
  return {.shape = Shape::polygon(corners), .state = {.angle = dice.within(3)}, .friction = 0.5};
}

}  // namespace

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

TimedScene heap(std::uint64_t seed, int count, int columns) {
  plain::Dice dice(seed);
  world::Scene scene = empty_pit(0.4 * columns + 0.2, std::max(20, count / columns));
  for (int k = 0; k < count; ++k) {
    const std::div_t cell = std::div(k, columns);
    world::SceneBody& body = scene.bodies.emplace_back(heap_body(dice, k));
    body.state.position = {0.8 * (cell.rem - (columns - 1) / 2.0) + dice.within(0.04), 0.5 + 0.8 * cell.quot};
  }
  return {scene, 6};
}

TimedScene balls(std::uint64_t seed) {
  plain::Dice dice(seed);
  world::Scene scene = empty_pit(1.3, 20);
  for (int k = 0; k < 20; ++k) {
    const std::div_t cell = std::div(k, 4);
    scene.bodies.push_back({.shape = Shape::circle({}, 0.25),
                            .state = {{0.6 * (cell.rem - 1.5) + dice.within(0.04), 0.5 + 0.6 * cell.quot}},
                            .friction = 0.3,
                            .restitution = 0.3});
  }
  return {scene, 6};
}

TimedScene dominoes(std::uint64_t seed) {
  plain::Dice dice(seed);
  world::Scene scene{usual_gravity, {fixed_box({9, -0.5}, {12, 0.5})}};
  for (int k = 0; k < 30; ++k)
    scene.bodies.push_back(free_box({0.6 * k + dice.within(0.02), 0.5}, {0.05, 0.5}));
  scene.bodies[1].state.velocity = {1, 0};
  scene.bodies[1].state.angular_velocity = -2;
  return {scene, 12};
}

TimedScene bridge(std::uint64_t seed) {
  constexpr std::size_t planks = 20;
  const auto pin = [](std::size_t k) {
    const double along = static_cast<double>(k) / planks;
    return Vec2{10 * along - 5, 3 - 0.5 * std::sin(std::numbers::pi * along)};
  };
  world::Scene scene{usual_gravity, {fixed_box({0, -5}, {8, 0.5})}};
  for (std::size_t k = 0; k < planks; ++k) {
    const Vec2 span = pin(k + 1) - pin(k);
    world::SceneBody& plank = scene.bodies.emplace_back(free_box(pin(k) + 0.5 * span, {0.24, 0.05}));
    plank.state.angle = std::atan2(span.y, span.x);
    plank.density = 20;
  }
  for (std::size_t k = 0; k <= planks; ++k)
    scene.joints.push_back({.a = k, .b = (k + 1) % (planks + 1), .anchor = pin(k)});

  plain::Dice dice(seed);
  world::SceneBody& crate = scene.bodies.emplace_back(free_box({dice.within(2), 5}, {0.4, 0.4}));
  crate.state.angle = dice.within(1);
  crate.density = 5;
  return {scene, 6};
}

TimedScene ragdoll(std::uint64_t seed) {
  world::Scene scene{usual_gravity};
  for (const double step : {0, 1, 2}) scene.bodies.push_back(fixed_box({step, 1.5 - 0.5 * step}, {0.5, 0.5}));
  scene.bodies.push_back(fixed_box({7, 0}, {4.5, 0.5}));

  const std::size_t trunk = scene.bodies.size();
  scene.bodies.push_back(free_box({0, 4.3}, {0.15, 0.4}));
  const auto attach = [&](std::size_t parent, Vec2 anchor, double limit, Vec2 centre, Vec2 half) {
    const std::size_t limb = scene.bodies.size();
    scene.bodies.push_back(free_box(centre, half));
    scene.joints.push_back({.a = parent, .b = limb, .anchor = anchor, .lower = -limit, .upper = limit});
    return limb;
  };
  attach(trunk, {0, 4.71}, 0.5, {0, 4.87}, {0.12, 0.15});
  for (const double side : {-1, 1}) {
    const std::size_t arm = attach(trunk, {side * 0.16, 4.6}, 1.2, {side * 0.37, 4.6}, {0.2, 0.05});
    attach(arm, {side * 0.58, 4.6}, 1.2, {side * 0.79, 4.6}, {0.2, 0.05});
    const std::size_t thigh = attach(trunk, {side * 0.09, 3.89}, 1.2, {side * 0.09, 3.63}, {0.06, 0.25});
    attach(thigh, {side * 0.09, 3.37}, 1.2, {side * 0.09, 3.11}, {0.06, 0.25});
  }
  const double speed = plain::Dice(seed).between(1.5, 2.5);
  for (std::size_t i = trunk; i < scene.bodies.size(); ++i) scene.bodies[i].state.velocity = {speed, 0};
  return {scene, 5};
}

TimedScene wrecked_pyramid(int rows) {
  world::Scene scene = pyramid(rows, 0);
  scene.bodies[0].shape = Shape::box(10 * rows, 1);
  scene.bodies.push_back(
      {.shape = Shape::circle({}, rows / 12.0),
       .state = {.position = {-0.7 * rows, 0.2 * rows}, .velocity = {4 * std::sqrt(rows), 0}},
       .density = 20,
       .friction = 0.6});
  return {scene, 5};
}

}  // namespace osculate::benchmark
