#pragma once

// The filter's working state. A running query is a column of doubles and a `HullPair`. The columns of several
// queries stand side by side, as a structure of arrays, so that one row of them fills a SIMD vector.

#include "ccd/rigid2d/advance/task.hpp"
#include "ccd/rigid2d/motion/constant_spin.hpp"

#include <cstddef>

namespace osculate::detail {

namespace row {

/// The rows of a column. A vector takes two rows, and so does a number that each body has.
enum : int {
  // Set by `fill`.
  start,
  end,
  tolerance,
  contact_distance,  ///< The distance at which the hulls touch: the radii plus the separation.
  slop,
  endless,      ///< `out_of_reach` if there is a half-plane, whose face has no ends. Otherwise 0.
  needs_check,  ///< 1 if a hit needs more proof than a step gives. A choice of features may change it.
  angle,
  spin = angle + 2,
  reach = spin + 2,    ///< An upper bound on the distance of a body's corners from its centre.
  count = reach + 2,   ///< The number of a body's corners.
  extent = count + 2,  ///< The hull's reach and radius, plus the distance from its origin to its centre.
  paths = extent + 2,  ///< The position, velocity and acceleration of body 0, and then of body 1.
  flag = paths + 12,   ///< One of the constants in the namespace `flag`, below.

  // Set by `prepare`. docs/filter.md derives the error bounds.
  clearance,  ///< The distance between the hulls at which the query ends. A slop lowers it.
  circle,     ///< The distance between the centres beyond which the bodies are apart.
  offset,     ///< From the centre of body 0 to that of body 1, at t = 0.
  velocity = offset + 2,
  acceleration = velocity + 2,
  size = acceleration + 2,  ///< An upper bound on every length that a gap is computed from.
  relative_error,
  time_error,
  value_error,
  slope_error,
  curve_error,
  level_error,  ///< The error of the clearance, where a slop counts from a measured depth.
  pose_error,   ///< The most that rounding a caller's poses can move one body relative to the other.
  time,         ///< The bodies are proved apart up to here.
  safe_time,    ///< At most `time`. The bodies are then apart by more than the pose error.
  steps_left,

  // Set by a step, for a flag of `hit` or greater. Until its end, they hold what they are computed from.
  world_normal,              ///< The axis at the time of the touch.
  along = world_normal + 2,  ///< The leading vertex's coordinate along the face, from its start.
  face_length,

  // Set by `compute_poses`, for `time`.
  turn,                        ///< The cosine and sine of the angle of body 0, and then of body 1.
  relative_turn = turn + 4,    ///< Those of the angle of body 1 less that of body 0.
  centre = relative_turn + 2,  ///< The other's centre, in the frame of body 0 and then in that of body 1.

  /// The relative turn of a moment ago, with which `lowest_edge` breaks ties: its cosine, its sine, and minus
  /// its sine.
  earlier_turn = centre + 4,

  // Set by `write_features`. Positions are relative to the centres of rotation, in the bodies' own frames.
  owner = earlier_turn + 3,  ///< The body in which the axis is fixed.
  axis,
  face = axis + 2,         ///< The two ends of the owner's face. They are equal for a rounded corner.
  vertices = face + 4,     ///< The two ends of the other body's lowest edge.
  normals = vertices + 4,  ///< The normals of the face before that edge, the edge, and the face after it.

  // Set by a step.
  stalled = normals + 6,  ///< 1 if more steps would not help.
  // The rest are set only for a flag of `hit` or greater.
  hit_time,     ///< The end of the bracket, which starts at `time`.
  step_length,  ///< The time from the step's start to `hit_time`.
  leader,       ///< Which of the edge's two ends arrives first: 0 or 1.
  world_vertex,
  along_error = world_vertex + 2,  ///< How far from `along` the vertex can be within the bracket.
  speed,       ///< Bounds the speed of any corner relative to the other body, during the step.
  end_height,  ///< Upper bounds on the leading vertex's gap at `hit_time`, and on its slope.
  end_slope,
  total,

  // An overlap takes no step, so depth.inl reuses the rows from `vertices` on. These positions are exact, in
  // the bodies' own frames.
  exact_face = vertices,  ///< The two ends of the face. They are equal for a rounded corner.
  exact_vertex = exact_face + 4,
  exact_centres = exact_vertex + 2,  ///< The owner's centre, and then the other body's.
  exact_radii = exact_centres + 4,   ///< The two radii and the separation.
  depth = exact_radii + 3,
};
static_assert(depth < total);

}  // namespace row

/// What a column needs next. The flags are doubles, so that lanes can hold them.
namespace flag {
inline constexpr double fresh = 0;           ///< It needs `prepare`.
inline constexpr double needs_features = 1;  ///< A new choice of axis and vertices, and a step.
inline constexpr double keeps_features = 2;  ///< Another step with the same ones.
inline constexpr double missed = 3;
inline constexpr double gave_up = 4;
inline constexpr double hit = 5;
inline constexpr double may_hit = 6;       ///< One vertex arrives first, and the features need a check.
inline constexpr double may_hit_flat = 7;  ///< Both vertices may arrive together.
}  // namespace flag

/// More than any length that the filter takes.
inline constexpr double out_of_reach = 1e100;

/// A view of one column, or of the first of several that a SIMD vector holds.
struct Column {
  double* top;
  std::ptrdiff_t stride;  ///< From one row to the next.

#ifdef __CUDA_ARCH__
  /// If set, this array holds the rows from `row::turn` on. A kernel can then keep those in registers, and
  /// the others in shared memory.
  double* of_step = nullptr;

  OSCULATE_PORTABLE double& operator[](int r) const {
    return of_step != nullptr && r >= row::turn ? of_step[r] : top[r * stride];
  }
#else
  OSCULATE_PORTABLE double& operator[](int r) const { return top[r * stride]; }
#endif
};

/// The features between which a step measures the gap: an axis of one body, and an edge of the other.
struct ClosestFeatures {
  int owner;       ///< The body that has the axis.
  int face;        ///< The axis is the normal of this face.
  bool at_corner;  ///< If set, the axis runs from the corner `face` to the other body's nearest corner.
  int edge;        ///< The other body's lowest vertex along the axis is an end of this face.
};

/// The state of a running query that is not in its column.
struct alignas(64) HullPair {
  OSCULATE_PORTABLE const Hull& hull(int body) const { return *hulls[body]; }
  /// The distance at which the hulls touch.
  OSCULATE_PORTABLE double contact_distance() const { return hull(0).radius + hull(1).radius + separation; }

  const Hull* hulls[2];  // NOLINT(modernize-avoid-c-arrays): std::array's members are host functions
  Vec2 centres[2];       // NOLINT(modernize-avoid-c-arrays)
  double separation;
  double slop;
  bool ignores_slop;
  bool has_centres;  ///< A centre of rotation is not its frame's origin.
  /// Whether the line through two corners can be the best axis. It can if the hulls are rounded, or both are
  /// thin.
  bool tries_corners;
  ClosestFeatures features;  ///< The latest choice. Before the first, `owner` is negative.
};

OSCULATE_PORTABLE double size_of(const Vec2& v) { return fabs(v.x) + fabs(v.y); }

/// An upper bound on the distance of a hull's corners from a point.
OSCULATE_PORTABLE double reach_about(const Hull& hull, const Vec2& centre) {
  if (hull.count == 0) return (hull.reach + size_of(centre)) * (1 + 0x1p-40);
  double most_squared = 0;
  for (int i = 0; i < hull.count; ++i) {
    const Vec2 arm{hull.corners[i].x - centre.x, hull.corners[i].y - centre.y};
    most_squared = scalar::maximum(most_squared, arm.x * arm.x + arm.y * arm.y);
  }
  return sqrt(most_squared) * (1 + 0x1p-40);
}

/// A body's spin, or 0 for a circle that spins about its own centre and so is the same at any angle. A spin
/// near the limits is kept, so that the query is still checked against them.
OSCULATE_PORTABLE double spin_that_matters(const Hull& hull, ConstantSpin motion, double duration) {
  const bool is_centred = hull.is_point() && hull.corners[0].x == motion.centre().x &&
                          hull.corners[0].y == motion.centre().y &&
                          fabs(motion.rate()) * (duration + 1e-30) < 1e5;
  return is_centred ? 0 : motion.rate();
}

/// Writes the rows of one body. Call it for both bodies before `fill_settings`.
OSCULATE_PORTABLE void fill_body(int body, const Hull& hull, ConstantSpin motion, double duration,
                                 Column column, HullPair& pair) {
  const auto write = [&](int place, const Vec2& v) OSCULATE_INLINE {
    column[row::paths + 6 * body + place] = v.x;
    column[row::paths + 6 * body + place + 1] = v.y;
  };
  write(0, motion.position());
  write(2, motion.velocity());
  write(4, motion.acceleration());
  column[row::angle + body] = motion.angle();
  column[row::spin + body] = spin_that_matters(hull, motion, duration);
  column[row::count + body] = hull.count;
  const double off_centre = size_of(motion.centre());
  column[row::reach + body] = off_centre > 0 ? reach_about(hull, motion.centre()) : hull.reach;
  column[row::extent + body] = hull.reach + hull.radius + off_centre;
  pair.hulls[body] = &hull;
  pair.centres[body] = {motion.centre().x, motion.centre().y};
  pair.has_centres = (body == 1 && pair.has_centres) || off_centre > 0;
}

/// Writes the rest of a task's rows. It does not read the task's motions.
OSCULATE_PORTABLE void fill_settings(const Task& task, Column column, HullPair& pair) {
  const Hull& a = *task.hull[0];
  const Hull& b = *task.hull[1];
  const double distance = a.radius + b.radius + task.separation;
  const bool has_half_plane = a.half_plane || b.half_plane;
  column[row::start] = task.start;
  column[row::end] = task.end;
  column[row::tolerance] = task.tolerance;
  column[row::contact_distance] = distance;
  column[row::slop] = task.slop;
  column[row::endless] = has_half_plane ? out_of_reach : 0;
  column[row::needs_check] = task.slop > 0 || task.ignores_slop ? 1 : 0;
  column[row::flag] = flag::fresh;
  pair.separation = task.separation;
  pair.slop = task.slop;
  pair.ignores_slop = task.ignores_slop;
  pair.tries_corners = !has_half_plane && (distance > 0 || (a.count > b.count ? a.count : b.count) <= 2);
  pair.features = {-1, 0, false, 0};
}

/// Starts a task in a column.
OSCULATE_PORTABLE void fill(const Task& task, Column column, HullPair& pair) {
  fill_body(0, *task.hull[0], ConstantSpin::of(*task.motion[0]), task.end - task.start, column, pair);
  fill_body(1, *task.hull[1], ConstantSpin::of(*task.motion[1]), task.end - task.start, column, pair);
  fill_settings(task, column, pair);
}

/// Like `fill`, for a column of uninitialised memory. It also clears the rows that `prepare` reads before it
/// replaces them.
OSCULATE_PORTABLE void fill_uncleared(const Task& task, Column column, HullPair& pair) {
  fill(task, column, pair);
  column[row::clearance] = column[row::time] = column[row::safe_time] = column[row::level_error] =
      column[row::steps_left] = 0;
}

}  // namespace osculate::detail
