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
  /// The corners follow the other rows, except on a device, which has those in registers.
  double* corner_top = top + row::corners * stride;
  std::ptrdiff_t corner_stride = stride;

  OSCULATE_PORTABLE double& operator[](int r) const { return top[r * stride]; }
  /// One of the `corner_rows` of a corner. That of the next corner is in the next row.
  OSCULATE_PORTABLE double& corner(int body, int which, int i) const {
    return corner_top[((body * row::corner_rows + which) * capacity + i) * corner_stride];
  }
};

/// Whether the bounds cover such a request. The window is checked with the motions.
OSCULATE_PORTABLE bool is_in_range(const Request& request) {
  return request.separation >= 0 && request.slop >= 0 && request.tolerance >= 0 &&
         request.separation + request.slop + request.tolerance <= 1e30;
}

/// The tolerance of a query that gives none.
OSCULATE_PORTABLE double default_tolerance(const Interval& window) { return 1e-9 * (window.hi - window.lo); }

OSCULATE_PORTABLE Task task_of(const Hull& a, const Hull& b, const Motion& motion_a, const Motion& motion_b,
                               const Request& request) {
  // A gap that stays above -slop is a miss wherever it starts. But thin pieces can cross without any depth.
  const double slop = a.count <= 2 && b.count <= 2 && !a.half_plane && !b.half_plane ? 0 : request.slop;
  return {{&a, &b},
          {&motion_a, &motion_b},
          request.window.lo,
          request.window.hi,
          scalar::minimum(default_tolerance(request.window), request.tolerance),
          a.radius + b.radius + (request.separation - slop)};
}

OSCULATE_PORTABLE double size_of(const Vec2& v) { return fabs(v.x) + fabs(v.y); }

/// Writes the corners about the centre of rotation, and the last again up to `rows`. Returns their reach.
OSCULATE_PORTABLE double fill_corners(const Hull& hull, const Vec2& centre, int body, int rows,
                                      Column column) {
  const auto write = [&](int i, const HullCorner& c, double x, double y) {
    column.corner(body, row::corner_x, i) = x;
    column.corner(body, row::corner_y, i) = y;
    column.corner(body, row::face_x, i) = c.normal_x;
    column.corner(body, row::face_y, i) = c.normal_y;
  };
  if (centre.x == 0 && centre.y == 0 && rows <= Hull::few_corners) {
    for (int i = 0; i < rows; ++i) write(i, hull.corners[i], hull.corners[i].x, hull.corners[i].y);
    return hull.reach;
  }
  double reach_squared = 0;
  for (int i = 0; i < rows; ++i) {
    const HullCorner& c = hull.corners[i < hull.count ? i : hull.count - 1];
    const Vec2 arm{c.x - centre.x, c.y - centre.y};
    write(i, c, arm.x, arm.y);
    reach_squared = scalar::maximum(reach_squared, arm.x * arm.x + arm.y * arm.y);
  }
  return sqrt(reach_squared) * (1 + 0x1p-40);
}

/// A circle about its centre of rotation is the same at any angle, unless its spin is past the limits.
OSCULATE_PORTABLE double spin_that_matters(const Task& task, int body) {
  const Hull& hull = *task.hull[body];
  const Motion& motion = *task.motion[body];
  const bool is_hub = hull.count == 1 && !hull.half_plane && hull.corners[0].x == motion.centre.x &&
                      hull.corners[0].y == motion.centre.y &&
                      fabs(motion.angular_velocity) * (task.end - task.start) < 1e5;
  return is_hub ? 0 : motion.angular_velocity;
}

/// Starts a task. `reach_of` gives a bound on the distance of a body's vertices from its centre of rotation.
template <class Reach>
OSCULATE_PORTABLE void fill_with(const Task& task, Column column, Reach reach_of) {
  double circle = task.clearance;
  double extent = fabs(task.clearance);
  for (int body = 0; body < 2; ++body) {
    const Hull& hull = *task.hull[body];
    const Motion& motion = *task.motion[body];
    const double reach = reach_of(body);
    circle += hull.half_plane ? out_of_reach : reach;
    extent += hull.reach + hull.radius + size_of(motion.centre);
    const auto write = [&](int place, const Vec2& v) {
      column[row::paths + 6 * body + place] = v.x;
      column[row::paths + 6 * body + place + 1] = v.y;
    };
    write(0, motion.position);
    write(2, motion.velocity);
    write(4, motion.acceleration);
    column[row::angle + body] = motion.angle;
    column[row::spin + body] = spin_that_matters(task, body);
    column[row::reach + body] = reach;
    column[row::count + body] = hull.count;
    const bool faceless = task.hull[1 - body]->half_plane || (hull.count == 1 && !hull.half_plane);
    column[row::handicap + body] = faceless ? out_of_reach : 0;
  }
  column[row::start] = task.start;
  column[row::end] = task.end;
  column[row::tolerance] = task.tolerance;
  column[row::clearance] = task.clearance;
  column[row::rounding] = task.hull[0]->half_plane || task.hull[1]->half_plane ? 0 : task.clearance;
  column[row::extent] = extent;
  column[row::circle] = circle;
  column[row::fresh] = 1;
}

/// Starts a task, with `rows` corners for each body: a multiple of four, and as many as the step will read.
OSCULATE_PORTABLE void fill(const Task& task, Column column, int rows) {
  fill_with(task, column, [&](int body) OSCULATE_INLINE {
    return fill_corners(*task.hull[body], task.motion[body]->centre, body, rows, column);
  });
}

/// For a task that took no step.
OSCULATE_PORTABLE Verdict verdict_at(double start, Outcome outcome) {
  Verdict verdict{};
  verdict.outcome = outcome;
  verdict.lo = start;
  return verdict;
}

/// Turns by an angle of at most 0.015, to within 1e-11.
OSCULATE_PORTABLE Vec2 nudged(double x, double y, double angle) {
  const double square = angle * angle;
  const double c = 1 - square * (0.5 - square * (1.0 / 24));
  const double s = angle - angle * square * (1.0 / 6);
  return {x * c - y * s, x * s + y * c};
}

OSCULATE_PORTABLE Vec2 centre_at(const Motion& motion, double t) {
  return {motion.position.x + (motion.velocity.x + motion.acceleration.x * (t / 2)) * t,
          motion.position.y + (motion.velocity.y + motion.acceleration.y * (t / 2)) * t};
}

/// Whether a direction is well inside those in which a corner is the hull's furthest point.
OSCULATE_PORTABLE bool is_furthest(const Hull& hull, int corner, double x, double y, double margin) {
  const HullCorner& after = hull.corners[corner];
  const HullCorner& before = hull.corners[(corner == 0 ? hull.count : corner) - 1];
  return hull.count == 1 || (after.normal_x * y - after.normal_y * x < -margin &&
                             before.normal_x * y - before.normal_y * x > margin);
}

/// The two corners stay the nearest points of their hulls, and their distance falls through the clearance.
/// `bend` gets the angle from the step's normal to the line between them.
OSCULATE_PORTABLE bool confirm_corner(const Task& task, Column column, Verdict& verdict, double& bend) {
  const HullCorner& corner = task.hull[0]->corners[verdict.face];
  const Vec2 arm{corner.x - task.motion[0]->centre.x, corner.y - task.motion[0]->centre.y};
  const double aside = column[row::along] - (column[row::own_x] * arm.y - column[row::own_y] * arm.x);
  const double most = (fabs(aside) + column[row::along_error]) * (1 + 0x1p-40);
  const double turn =
      (fabs(column[row::spin]) + fabs(column[row::spin + 1])) * (verdict.hi - column[row::last_time]);
  const double margin = 2 * most / task.clearance + turn + 1e-9;
  bend = (aside + column[row::along_rate] * column[row::root]) / task.clearance;
  return most * most < column[row::room] && most * 256 < task.clearance &&
         is_furthest(*task.hull[0], verdict.face, column[row::own_x], column[row::own_y], margin) &&
         is_furthest(*task.hull[1], verdict.vertex, -column[row::other_x], -column[row::other_y], margin);
}

/// The vertex stays within the face's edge.
OSCULATE_PORTABLE bool confirm_face(const Task& task, Column column, Verdict& verdict) {
  const Hull& hull = verdict.owner == 0 ? *task.hull[0] : *task.hull[1];
  const Vec2 centre = verdict.owner == 0 ? task.motion[0]->centre : task.motion[1]->centre;
  const HullCorner& from = hull.corners[verdict.face];
  const HullCorner& to = hull.corners[verdict.face + 1 == hull.count ? 0 : verdict.face + 1];
  const auto coordinate = [&from](double x, double y) { return from.normal_x * y - from.normal_y * x; };
  const double along = column[row::along] + coordinate(centre.x, centre.y);
  const double error = column[row::along_error];
  verdict.along = along + column[row::along_rate] * column[row::root];
  return hull.half_plane ||
         (coordinate(from.x, from.y) < along - error && along + error < coordinate(to.x, to.y));
}

/// Completes the proof of a hit: the bracket is as promised, and the features are those that touch.
OSCULATE_PORTABLE bool confirm_hit(const Task& task, Column column, Verdict& verdict) {
  verdict.hi = column[row::hit_time];
  if (!(task.start < verdict.lo && verdict.hi <= task.end && verdict.hi - verdict.lo < task.tolerance))
    return false;
  const int owner = verdict.owner = static_cast<int>(column[row::owner]);
  const int face = static_cast<int>(column[row::face]);
  verdict.at_corner = face < 0;
  verdict.face = face < 0 ? -1 - face : face;
  verdict.vertex = static_cast<int>(column[row::vertex]);
  double bend = 0;
  if (!(face < 0 ? confirm_corner(task, column, verdict, bend) : confirm_face(task, column, verdict)))
    return false;

  const double step = column[row::root];
  const double t = column[row::last_time] + step;
  // No row is chosen by an index, so that a device can keep them all in registers.
  const Motion& other = owner == 0 ? *task.motion[1] : *task.motion[0];
  const double spin = scalar::select(owner == 0, column[row::spin], column[row::spin + 1]);
  const Vec2 normal = nudged(column[row::normal_x], column[row::normal_y], spin * step + bend);
  const Vec2 arm = nudged(column[row::arm_x], column[row::arm_y], other.angular_velocity * step);
  verdict.normal_x = normal.x;
  verdict.normal_y = normal.y;
  const Vec2 centre = centre_at(other, t);
  verdict.vertex_x = centre.x + arm.x;
  verdict.vertex_y = centre.y + arm.y;
  return true;
}

/// Where a hit is, as a `Contact` has it.
struct Place {
  Vec2 point;
  Vec2 normal;
};

/// `rounding` is the radius about the verdict's vertex.
OSCULATE_PORTABLE Place place_of(const Verdict& verdict, double rounding, double separation) {
  const double back = rounding + separation / 2;
  const double sign = verdict.owner == 0 ? 1 : -1;
  return {{verdict.vertex_x - back * verdict.normal_x, verdict.vertex_y - back * verdict.normal_y},
          {sign * verdict.normal_x, sign * verdict.normal_y}};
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
