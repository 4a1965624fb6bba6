#pragma once

// The two ends of the filter that work on one query at a time: filling its column, and reading its verdict.
// Between them runs kernel/step.inl. docs/filter.md derives the bounds.

#include "kernel/task.hpp"
#include "numeric/lanes.hpp"

#include <cstddef>

namespace osculate::detail {

/// What a step says of a column. It adds `may_hit` and `must_stop`, or gives `missed` alone.
namespace flag {
inline constexpr double may_hit = 1;
inline constexpr double must_stop = 2;
inline constexpr double missed = 4;
}  // namespace flag

/// More than any length that the filter takes.
inline constexpr double out_of_reach = 1e100;

/// One column, or the first of several that a vector holds.
struct Column {
  double* top;
  std::ptrdiff_t stride;  ///< From one row to the next.
  int capacity;           ///< Corners for each body.

  OSCULATE_PORTABLE double& operator[](int r) const { return top[r * stride]; }
  /// The rows of one corner.
  OSCULATE_PORTABLE Column corner(int body, int i) const {
    return {&(*this)[row::corners + (body * capacity + i) * row::corner_rows], stride, capacity};
  }
};

OSCULATE_PORTABLE double size_of(const Vec2& v) { return fabs(v.x) + fabs(v.y); }

/// Writes the corners about the centre of rotation, and the last again up to `rows`. Returns their reach.
OSCULATE_PORTABLE double fill_corners(const Hull& hull, const Vec2& centre, int body, int rows,
                                      Column column) {
  const auto write = [&](int i, const HullCorner& c, double x, double y) {
    const Column to = column.corner(body, i);
    to[row::corner_x] = x;
    to[row::corner_y] = y;
    to[row::face_x] = c.normal_x;
    to[row::face_y] = c.normal_y;
  };
  if (centre.x == 0 && centre.y == 0 && rows <= Hull::few_corners) {
    for (int i = 0; i < Hull::few_corners; ++i)
      write(i, hull.corners[i], hull.corners[i].x, hull.corners[i].y);
    return hull.reach;
  }
  double reach_squared = 0;
  for (int i = 0; i < Hull::few_corners || i < rows; ++i) {
    const HullCorner& c = hull.corners[i < hull.count ? i : hull.count - 1];
    const Vec2 arm{c.x - centre.x, c.y - centre.y};
    write(i, c, arm.x, arm.y);
    reach_squared = scalar::maximum(reach_squared, arm.x * arm.x + arm.y * arm.y);
  }
  return sqrt(reach_squared) * (1 + 0x1p-40);
}

/// Starts a task, with `rows` corners for each body: a multiple of four, and no fewer than any hull in the
/// same vector has. False if the task is outside the range that the filter's bounds cover, or is invalid.
OSCULATE_PORTABLE bool fill(const Task& task, Column column, int rows) {
  const Motion& a = *task.motion[0];
  const Motion& b = *task.motion[1];
  const double far = scalar::maximum(fabs(task.start), fabs(task.end));
  const double duration = task.end - task.start;
  const Vec2 offset{b.position.x - a.position.x, b.position.y - a.position.y};
  const Vec2 velocity{b.velocity.x - a.velocity.x, b.velocity.y - a.velocity.y};
  const Vec2 acceleration{b.acceleration.x - a.acceleration.x, b.acceleration.y - a.acceleration.y};

  // Bounds on the terms of a gap and of its first two derivatives, and on the angles.
  const double extent = task.hull[0]->reach + task.hull[1]->reach + size_of(a.centre) + size_of(b.centre) +
                        task.hull[0]->radius + task.hull[1]->radius + fabs(task.clearance);
  const double spin = fabs(a.angular_velocity) + fabs(b.angular_velocity);
  const double angles = fabs(a.angle) + fabs(b.angle) + spin * far;
  const double speed = size_of(velocity) + size_of(acceleration) * far;
  const double size = size_of(offset) + speed * far + extent;
  const double pace = size_of(a.velocity) + size_of(b.velocity);
  const double pull = size_of(a.acceleration) + size_of(b.acceleration);
  const double place = size_of(a.position) + size_of(b.position) + (pace + pull * far) * far;
  // A NaN anywhere fails one of these.
  if (!(place + extent + pace + pull + spin + fabs(task.start) + fabs(task.end) < 1e30 && size > 1e-30 &&
        duration > 1e-30 && angles < 5e5 && task.tolerance > 0x1p-45 * far)) {
    return false;
  }

  const double error = 0x1p-53 * (64 + 16 * angles);
  column[row::time] = task.start;
  column[row::end] = task.end;
  column[row::tolerance] = task.tolerance;
  column[row::time_error] = 0x1p-49 * far;
  // The second term is the rounding of the poses in a caller's doubles, so that `lo` is safe to move to.
  column[row::value_error] = error * size + 0x1p-50 * (place + extent * (2 + angles));
  column[row::slope_error] = error * (speed + spin * size);
  column[row::curve_error] = error * (size_of(acceleration) + spin * (2 * speed + spin * size));
  column[row::offset_x] = offset.x;
  column[row::offset_y] = offset.y;
  column[row::velocity_x] = velocity.x;
  column[row::velocity_y] = velocity.y;
  column[row::acceleration_x] = acceleration.x;
  column[row::acceleration_y] = acceleration.y;
  column[row::clearance] = task.clearance;
  column[row::turn_limit] = 1.5 / (spin + 1e-60);
  column[row::steps_left] = 64 + 32 * spin * duration;
  double circle = task.clearance;
  for (int body = 0; body < 2; ++body) {
    const Hull& hull = *task.hull[body];
    const Motion& motion = *task.motion[body];
    const double reach = fill_corners(hull, motion.centre, body, rows, column);
    circle += hull.half_plane ? out_of_reach : reach;
    column[row::angle + body] = motion.angle;
    column[row::spin + body] = motion.angular_velocity;
    column[row::reach + body] = reach;
    column[row::count + body] = hull.count;
    const bool faceless = task.hull[1 - body]->half_plane || (hull.count == 1 && !hull.half_plane);
    column[row::handicap + body] = faceless ? out_of_reach : 0;
  }
  column[row::circle] = circle;
  return true;
}

/// Turns by an angle of at most 0.01, to within 1e-12.
OSCULATE_PORTABLE Vec2 nudged(double x, double y, double angle) {
  const double square = angle * angle;
  const double c = 1 - square * (0.5 - square * (1.0 / 24));
  const double s = angle - angle * square * (1.0 / 6);
  return {x * c - y * s, x * s + y * c};
}

/// Completes the proof of a hit: the bracket is as promised, and the vertex stays within the face's edge.
OSCULATE_PORTABLE bool confirm_hit(const Task& task, Column column, Verdict& verdict) {
  verdict.hi = column[row::hit_time];
  if (!(task.start < verdict.lo && verdict.hi <= task.end && verdict.hi - verdict.lo < task.tolerance))
    return false;
  const int owner = static_cast<int>(column[row::owner]);
  const int face = static_cast<int>(column[row::face]);
  const Hull& hull = *task.hull[owner];
  const HullCorner& from = hull.corners[face];
  const HullCorner& to = hull.corners[face + 1 == hull.count ? 0 : face + 1];
  const auto coordinate = [&from](double x, double y) { return from.normal_x * y - from.normal_y * x; };
  const double along =
      column[row::along] + coordinate(task.motion[owner]->centre.x, task.motion[owner]->centre.y);
  const double error = column[row::along_error];
  if (!hull.half_plane &&
      !(coordinate(from.x, from.y) < along - error && along + error < coordinate(to.x, to.y))) {
    return false;
  }

  const double step = column[row::root];
  const double t = column[row::last_time] + step;
  const Motion& other = *task.motion[1 - owner];
  const Vec2 normal = nudged(column[row::normal_x], column[row::normal_y], column[row::spin + owner] * step);
  const Vec2 arm = nudged(column[row::arm_x], column[row::arm_y], other.angular_velocity * step);
  verdict.owner = owner;
  verdict.face = face;
  verdict.vertex = static_cast<int>(column[row::vertex]);
  verdict.normal_x = normal.x;
  verdict.normal_y = normal.y;
  verdict.vertex_x = other.position.x + (other.velocity.x + other.acceleration.x * (t / 2)) * t + arm.x;
  verdict.vertex_y = other.position.y + (other.velocity.y + other.acceleration.y * (t / 2)) * t + arm.y;
  verdict.along = along + column[row::along_rate] * step;
  return true;
}

/// What the last step proved.
OSCULATE_PORTABLE Verdict read_verdict(const Task& task, Column column) {
  Verdict verdict{};
  const double said = column[row::flag];
  verdict.lo = column[row::time];
  if (said == flag::missed) {
    verdict.outcome = Outcome::miss;
  } else if ((said == flag::may_hit || said == flag::may_hit + flag::must_stop) &&
             confirm_hit(task, column, verdict)) {
    verdict.outcome = Outcome::hit;
  } else if (said >= flag::must_stop) {
    verdict.outcome = Outcome::undecided;
  }
  return verdict;
}

}  // namespace osculate::detail
