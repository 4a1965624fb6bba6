#pragma once

#include "geometry/hull.hpp"

#include <osculate/interval.hpp>
#include <osculate/motion.hpp>

#include <cstdint>

// The filter's input, its working state and its output. All are plain data, for the host and a device alike.

namespace osculate::detail {

/// The numbers of a query's settings.
struct Request {
  Interval window;
  double separation = 0;
  double slop = 0;       ///< 0 unless the query asks for the first penetration.
  double tolerance = 0;  ///< 1e30 if it gives none, and negative if the settings are invalid in another way.
};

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
  hit,        ///< Apart up to `lo`. By `hi`, one vertex has entered one edge or rounded corner, at order 1.
  undecided,  ///< Apart from the window's start to `lo`, unless `lo` is that start.
};

struct Verdict {
  Outcome outcome;
  double lo;
  double hi;
  // Only for a hit:
  int owner;  ///< The body that has the face.
  int face;   ///< Or with `at_corner`, its corner.
  bool at_corner;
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
  // Set by `fill`.
  start,
  end,
  tolerance,
  clearance,
  rounding,  ///< The clearance, if two corners can touch at it. Otherwise 0.
  extent,    ///< Both hulls' reaches, radii and centres of rotation, and the clearance.
  circle,    ///< The centres' distance beyond which the bodies are apart.
  angle,     ///< This row and the next four have a second row, for body 1.
  spin = angle + 2,
  reach = spin + 2,
  count = reach + 2,
  handicap = count + 2,  ///< Taken off the gaps of a body's faces, to rule out those of a point, and all
                         ///< against a half-plane.
  paths = handicap + 2,  ///< The position, velocity and acceleration of body 0, and then of body 1.
  fresh = paths + 12,    ///< 1 until `prepare`.
  // Set by `prepare`.
  usable,  ///< 0 if the task is invalid, or outside the range that the bounds cover.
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
  turn_limit,  ///< The longest step, in which the bodies together turn 1.5 radians.
  // Set by each step too.
  time,
  steps_left,
  flag,
  last_time,
  root,  ///< From then to the touch.
  hit_time,
  owner,
  face,  ///< Or -1 - i, for the rounded corner i.
  vertex,
  normal_x,
  normal_y,
  arm_x,  ///< Of the vertex from its centre, in the world.
  arm_y,
  along,
  along_rate,
  along_error,
  // Only for a rounded corner.
  own_x,  ///< The normal in its owner's frame,
  own_y,
  other_x,  ///< and in the other's.
  other_y,
  room,     ///< The square of how far to the side the vertex may be.
  corners,  ///< From here: for body 0 and then body 1, each of the `corner_rows` for all its corners.
};

enum : int { corner_x, corner_y, face_x, face_y, corner_rows };

/// The rows of a column that has room for that many corners in each body.
template <int capacity>
inline constexpr int total = corners + 2 * capacity* corner_rows;

}  // namespace row
}  // namespace osculate::detail
