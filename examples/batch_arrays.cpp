// An engine's narrow phase: its own structs go in, and only the results that it wants come out.

#include <osculate/batch_arrays.hpp>

#include <cmath>
#include <iostream>
#include <vector>

namespace {

using osculate::Vec2;

struct Sprite {
  std::uint32_t shape;
  Vec2 position;
  Vec2 velocity;
  double angle;
};

/// Two sprites whose swept boxes overlap, as a broad phase reports them.
struct Pair {
  std::uint32_t first;
  std::uint32_t second;
};

}  // namespace

int main() {
  using namespace osculate;
  const std::vector<Shape> shapes{Shape::box(600, 1), Shape::box(0.4, 0.4), Shape::circle({}, 0.4)};
  std::vector<Sprite> sprites{{0, {500, -1}, {}, 0}};
  std::vector<Pair> pairs;
  for (std::uint32_t i = 1; i <= 1000; ++i) {
    sprites.push_back({1 + i % 2, {1.0 * i, 0.4 + 0.002 * i}, {0, -1.001}, 0});
    pairs.push_back({0, i});
  }

  const BodyArrays bodies{.shapes = shapes,
                          .shape = {sprites, &Sprite::shape},
                          .position = {sprites, &Sprite::position},
                          .velocity = {sprites, &Sprite::velocity},
                          .angle = {sprites, &Sprite::angle}};
  QueryArrays queries{.count = pairs.size(), .a = bodies, .b = bodies};
  queries.a.index = {pairs, &Pair::first};
  queries.b.index = {pairs, &Pair::second};

  std::vector<Status> status(pairs.size());
  std::vector<double> t_safe(pairs.size());
  solve_batch(queries, {.status = status, .t_safe = t_safe});

  // The lower half lands on the floor, each after the time that its height takes.
  int landed = 0;
  for (std::size_t i = 0; i < pairs.size(); ++i)
    landed +=
        status[i] == Status::hit && std::abs(t_safe[i] - 0.002 * pairs[i].second / 1.001) < 1e-8 ? 1 : 0;
  std::cout << landed << " of " << pairs.size() << " land in this step\n";
  return landed == 500 ? 0 : 1;
}
