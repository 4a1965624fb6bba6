#include "level.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <random>

namespace osculate::benchmark {
namespace {

constexpr int level_columns = 400;
constexpr int level_rows = 60;

double between(std::mt19937_64& random, double lo, double hi) {
  return lo + (hi - lo) * static_cast<double>(random() >> 11U) * 0x1p-53;
}

Vec2 heading(double angle) { return {std::cos(angle), std::sin(angle)}; }
Vec2 any_heading(std::mt19937_64& random) { return heading(between(random, 0, 2 * std::numbers::pi)); }

class TileBlock {
 public:
  TileBlock() {
    std::mt19937_64 random(1);
    for (int x = 0; x < level_columns; ++x) {
      const bool is_wall = x == 0 || x == level_columns - 1;
      const double height = is_wall ? level_rows : 8 + 3 * std::sin(x / 13.0) + 2 * std::sin(x / 5.3);
      for (int y = 0; y < height; ++y) fill(x, y);
    }
    for (int x = 0; x < level_columns; ++x) fill(x, level_rows - 1);
    while (count_ < 5000) {
      const int x = 1 + static_cast<int>(random() % (level_columns - 12));
      const int y = 14 + static_cast<int>(random() % (level_rows - 16));
      for (int i = 3 + static_cast<int>(random() % 8); i > 0 && count_ < 5000; --i) fill(x + i, y);
    }
  }

  [[nodiscard]] bool is_solid(int x, int y) const {
    return solid_[y % level_rows * level_columns + x % level_columns];
  }

  /// A point with room for a character.
  Vec2 free_point(std::mt19937_64& random) const {
    for (;;) {
      const Vec2 point{between(random, 2, level_columns - 2), between(random, 2, level_rows - 2)};
      bool is_free = true;
      for (int i = 0; i < 9; ++i)
        is_free = is_free &&
                  !is_solid(static_cast<int>(point.x) + i % 3 - 1, static_cast<int>(point.y) + i / 3 - 1);
      if (is_free) return point;
    }
  }

 private:
  void fill(int x, int y) {
    count_ += is_solid(x, y) ? 0 : 1;
    solid_[y * level_columns + x] = true;
  }

  std::vector<bool> solid_ = std::vector<bool>(std::size_t{level_columns} * level_rows);
  int count_ = 0;
};

double hill_height(double x, double y) {
  return 6 * std::sin(x / 17) * std::cos(y / 23) + 1.5 * std::sin(x / 4.1 + y / 5.7) +
         0.2 * std::sin(x * 1.3) * std::sin(y * 1.7);
}

template <class Vector, class Steer>
void walk_with(const std::vector<Vector>& spawns, int frames, Vector up, const Controller<Vector>& move,
               Steer steer) {
  std::mt19937_64 random(3);
  for (const Vector spawn : spawns) {
    Walker<Vector> walker{spawn};
    Vector run;
    for (int frame = 0; frame < frames; ++frame) {
      if (frame % 100 == 0) run = steer(random, walker.position);
      const bool jumps = random() % 100 == 0 && walker.is_on_floor;
      walker.velocity = run + (jumps ? 9 : dot(walker.velocity, up) - 20 * frame_time) * up;
      move(walker);
    }
  }
}

}  // namespace

TileLevel::TileLevel(int repeats) {
  const TileBlock block;
  for (int y = 0; y < level_rows * repeats; ++y) {
    for (int x = 0; x < level_columns * repeats; ++x) {
      if (block.is_solid(x, y)) tiles.push_back({x + 0.5, y + 0.5});
    }
  }
  std::mt19937_64 random(2);
  for (int i = 0; i < 20'000; ++i) {
    const std::array copy{random() % repeats, random() % repeats};
    const Vec2 from =
        block.free_point(random) + Vec2{1.0 * level_columns * copy[0], 1.0 * level_rows * copy[1]};
    bullets.push_back({from, from + between(random, 60, 240) * frame_time * any_heading(random)});
    rays.push_back({from, from + 200 * any_heading(random)});
    if (i < 100) spawns.push_back(from);
  }
}

Terrain::Terrain() {
  for (std::size_t y = 0; y < side; ++y) {
    for (std::size_t x = 0; x < side; ++x)
      heights.push_back(hill_height(static_cast<double>(x), static_cast<double>(y)));
  }
  std::mt19937_64 random(2);
  for (int i = 0; i < 20'000; ++i) {
    const Vec2 place{between(random, 20, side - 20), between(random, 20, side - 20)};
    const Vec3 from{place.x, place.y, hill_height(place.x, place.y) + between(random, 2, 10)};
    const Vec2 way = any_heading(random);
    rays.push_back({from, from + 200 * Vec3{way.x, way.y, between(random, -0.3, 0.05)}});
    if (i < 100) spawns.push_back(from);
  }
}

void walk(const std::vector<Vec2>& spawns, int frames, const Controller<Vec2>& move) {
  walk_with(spawns, frames, {0, 1}, move, [](std::mt19937_64& random, Vec2 /*at*/) {
    return Vec2{random() % 2 == 0 ? 6.0 : -6.0, 0};
  });
}

void walk(const std::vector<Vec3>& spawns, int frames, const Controller<Vec3>& move) {
  walk_with(spawns, frames, {0, 0, 1}, move, [](std::mt19937_64& random, Vec3 at) {
    // It heads roughly for the middle, so that it stays on the terrain.
    const Vec2 way = heading(std::atan2(112 - at.y, 112 - at.x) + between(random, -1.5, 1.5));
    return Vec3{6 * way.x, 6 * way.y, 0};
  });
}

std::vector<std::vector<Vec2>> crowd_positions(const TileLevel& level, std::size_t bodies, int frames) {
  std::mt19937_64 random(4);
  std::vector<std::vector<Vec2>> positions(frames + 1);
  for (std::size_t body = 0; body < bodies; ++body) {
    // A whole number of circles, so that the last frame leads into the first.
    const double circles = 1 + static_cast<double>(random() % 2);
    const double radius = between(random, 1, 10) * frames * frame_time / (2 * std::numbers::pi * circles);
    const double phase = between(random, 0, 7);
    for (int frame = 0; frame <= frames; ++frame)
      positions[frame].push_back(level.rays[body].from +
                                 radius * heading(phase + 2 * std::numbers::pi * circles * frame / frames));
  }
  return positions;
}

}  // namespace osculate::benchmark
