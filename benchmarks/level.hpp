#pragma once

// Levels, and the traffic that a game sends through them. osculate and its peers get the same.

#include <osculate/vec2.hpp>
#include <osculate/vec3.hpp>

#include <cstdint>
#include <functional>
#include <vector>

namespace osculate::benchmark {

inline constexpr double frame_time = 1.0 / 60;
inline constexpr double bullet_radius = 0.05;
/// A character is an upright capsule, or a box with the same extents.
inline constexpr double character_radius = 0.3;
inline constexpr double character_half_height = 0.9;

template <class Vector>
struct Line {
  Vector from;
  Vector to;
};

/// Where a character is, and how it moves.
template <class Vector>
struct Walker {
  Vector position;
  Vector velocity{};
  bool is_on_floor = false;
};

/// Moves a character by its velocity for one frame.
template <class Vector>
using Controller = std::function<void(Walker<Vector>&)>;

/// A room of 5,000 square tiles of size 1, with rolling ground under floating platforms. It repeats `repeats`
/// times along each axis, and the same traffic is then scattered over all the rooms.
struct TileLevel {
  explicit TileLevel(int repeats);

  std::vector<Vec2> tiles;          ///< Their centres, row by row.
  std::vector<Line<Vec2>> bullets;  ///< The paths of one frame, at 60 to 240 tiles a second.
  std::vector<Line<Vec2>> rays;     ///< 200 tiles long.
  std::vector<Vec2> spawns;
};

/// Hills as a height field of 100,352 triangles, with z up.
struct Terrain {
  static constexpr std::size_t side = 225;

  Terrain();

  std::vector<double> heights;
  std::vector<Line<Vec3>> rays;  ///< 200 cells long.
  std::vector<Vec3> spawns;
};

/// Plays `frames` frames from each spawn. The characters run, turn and jump.
void walk(const std::vector<Vec2>& spawns, int frames, const Controller<Vec2>& move);
void walk(const std::vector<Vec3>& spawns, int frames, const Controller<Vec3>& move);

/// Where body i of a crowd is in a frame. It circles its spawn at up to 10 tiles a second.
[[nodiscard]] std::vector<std::vector<Vec2>> crowd_positions(const TileLevel& level, std::size_t bodies,
                                                             int frames);

}  // namespace osculate::benchmark
