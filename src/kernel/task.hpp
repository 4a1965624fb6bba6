#pragma once

#include "geometry/hull.hpp"

#include <osculate/motion.hpp>

#include <cstdint>

// The filter's input, its working state and its output. All are plain data, for the host and a device alike.

namespace osculate::detail {

/// The first contact of two hulls.
struct Task {
  const Hull* hull[2];      // NOLINT(modernize-avoid-c-arrays): std::array's members are host functions
  const Motion* motion[2];  // NOLINT(modernize-avoid-c-arrays)
  double start;
  double end;
  double tolerance;  ///< At most 1e-9 of the window.
  double clearance;  ///< The radii and the separation, less any slop.
};

enum class Outcome : std::uint8_t {
  running,
  miss,       ///< Apart throughout the window.
  hit,        ///< Apart up to `lo`. By `hi`, one vertex has entered the inside of one edge, at order 1.
  undecided,  ///< Apart from the window's start to `lo`, unless `lo` is that start.
};

struct Verdict {
  Outcome outcome;
  double lo;
  double hi;
  // Only for a hit:
  int owner;  ///< The body that has the face.
  int face;
  int vertex;
  double normal_x;  ///< Of the face, in the world.
  double normal_y;
  double vertex_x;  ///< In the world.
  double vertex_y;
  double along;  ///< The vertex's coordinate along the face, in the owner's frame.
};

/// A query in flight is a column of doubles. Columns stand side by side, so that a row fills a SIMD vector.
namespace row {

enum : int {
  // Set once.
  end,
  tolerance,
  time_error,
  value_error,
  slope_error,
  curve_error,
  offset_x,
  offset_y,
  velocity_x,
  velocity_y,
  acceleration_x,
  acceleration_y,
  clearance,
  circle,      ///< The centres' distance beyond which the bodies are apart.
  turn_limit,  ///< The longest step, in which the bodies together turn 1.5 radians.
  angle,       ///< This row and the next four have a second row, for body 1.
  spin = angle + 2,
  reach = spin + 2,
  count = reach + 2,
  handicap = count + 2,  ///< Taken off the gaps of a body's faces, to rule out those of a point, and all
                         ///< against a half-plane.
  // Set by each step.
  time = handicap + 2,
  steps_left,
  flag,
  last_time,
  root,  ///< From then to the touch.
  hit_time,
  owner,
  face,
  vertex,
  normal_x,
  normal_y,
  arm_x,  ///< Of the vertex from its centre, in the world.
  arm_y,
  along,
  along_rate,
  along_error,
  corners,  ///< From here: `corner_rows` for each corner of body 0, and then of body 1.
};

enum : int { corner_x, corner_y, face_x, face_y, corner_rows };

/// The rows of a column that has room for that many corners in each body.
template <int capacity>
inline constexpr int total = corners + 2 * capacity* corner_rows;

}  // namespace row
}  // namespace osculate::detail
