#pragma once

// Queries whose size can be chosen, for the scaling benchmark and its tests.

#include <osculate/query.hpp>

#include <cmath>
#include <numbers>
#include <vector>

namespace osculate::benchmark {

/// `count` unit squares side by side, from x = 0, with their lower edges at y = `bottom`.
inline Shape row_of_tiles(int count, double bottom) {
  std::vector<Part> tiles;
  tiles.reserve(count);
  for (int i = 0; i < count; ++i) {
    const double left = i;
    tiles.push_back({{{left, bottom}, {left + 1, bottom}, {left + 1, bottom + 1}, {left, bottom + 1}}});
  }
  return Shape(std::move(tiles));
}

/// One row of tiles slides exactly along another, for half its length.
inline Query sliding_rows(int count, First first) {
  return {
      {row_of_tiles(count, -1)}, {row_of_tiles(count, 0), {.velocity = {count / 2.0, 0}}}, {.first = first}};
}

/// A polygon whose vertices are at the radii 1 and 0.8 in turn.
inline Shape star(int count) {
  std::vector<Vec2> vertices;
  vertices.reserve(count);
  for (int i = 0; i < count; ++i) {
    const double angle = 2 * std::numbers::pi * i / count;
    vertices.push_back((i % 2 == 0 ? 1 : 0.8) * Vec2{std::cos(angle), std::sin(angle)});
  }
  return Shape::polygon(std::move(vertices));
}

/// Two spinning stars, one thrown at the other. The circles through their tips meet at t = 0.5.
inline Query thrown_stars(int count) {
  return {{star(count), {.angular_velocity = 1}},
          {star(count), {.position = {3, 0}, .velocity = {-2, 0}, .angular_velocity = 2}}};
}

/// Unit boxes, each a shape of its own, at x = 2 `count`, …, 4, 2.
inline std::vector<Body> line_of_boxes(int count) {
  std::vector<Body> boxes;
  boxes.reserve(count);
  for (int i = count; i > 0; --i) boxes.push_back({Shape::box(0.5, 0.5), {.position = {2.0 * i, 0}}});
  return boxes;
}

/// A unit box that would pass through all of `line_of_boxes`. It meets the last of the list first.
inline Body runner_through(int count) {
  return {Shape::box(0.5, 0.5), {.position = {0, 0.25}, .velocity = {2.0 * count, 0}}};
}

/// A small box falls on a row of tiles, with a slop. It has sunk by the slop at t = 1/4 + 1/1024.
inline Query drop_on_tiles(int count) {
  return {{row_of_tiles(count, -1)},
          {Shape::box(0.125, 0.125), {.position = {count / 2.0 + 0.25, 0.375}, .velocity = {1, -1}}},
          {.first = First::penetration, .slop = 0x1p-10}};
}

/// `count` thin triangles that all have a corner at the origin, and open towards `way` along x.
inline Shape fan_of_blades(int count, double way) {
  std::vector<Part> parts(count);
  for (int i = 0; i < count; ++i)
    parts[i].vertices = {{0, 0}, {way * count, 2.0 * i - count}, {way * count, 2.0 * i + 2 - count}};
  return Shape(std::move(parts));
}

/// At t = 0.5, every blade of one fan touches every blade of the other.
inline Query meeting_fans(int count) {
  return {{fan_of_blades(count, -1)}, {fan_of_blades(count, 1), {.position = {1, 0}, .velocity = {-2, 0}}}};
}

/// Each corner of a square in turn grazes the ground, at times that no precision can decide. No pose repeats.
inline Query grazing_wheel(double spin) {
  return {{Shape::half_plane({1, 0}, {-1, 0})},
          {Shape::polygon({{1, 0}, {0, 1}, {-1, 0}, {0, -1}}),
           {.position = {0, 1}, .velocity = {3, 0}, .angular_velocity = spin}},
          {.first = First::penetration}};
}

}  // namespace osculate::benchmark
