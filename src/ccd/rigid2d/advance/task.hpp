#pragma once

// The filter's input and its output. Both are plain data, for the host and a device alike.

#include "ccd/rigid2d/shape/hull.hpp"
#include "numeric/simd/lanes.hpp"

#include <osculate/interval.hpp>
#include <osculate/motion.hpp>

#include <cstdint>

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array's members are host functions

namespace osculate::detail {

/// A query's `Settings`, reduced to plain numbers.
struct Request {
  Interval window;
  double separation = 0;
  double slop = 0;  ///< 0 unless the query asks for the first penetration.
  /// 1e30 if the query sets none, and negative if its settings are invalid in another way.
  double tolerance = 0;
};

/// Whether the filter's error bounds hold for a request. `prepare` checks the window, together with the
/// motions.
OSCULATE_PORTABLE bool is_in_range(const Request& request) {
  return request.separation >= 0 && request.slop >= 0 && request.tolerance >= 0 &&
         request.separation + request.slop + request.tolerance <= 1e30;
}

/// The tolerance of a query that sets none.
OSCULATE_PORTABLE double default_tolerance(const Interval& window) { return 1e-9 * (window.hi - window.lo); }

/// Asks for the first contact of two hulls, or for the first time that they sink into each other by a slop.
struct Task {
  const Hull* hull[2];
  const Motion* motion[2];
  double start;
  double end;
  double tolerance;  ///< At most 1e-9 of the window.
  /// The distance at which the hulls touch, not counting their radii. A negative separation asks how long
  /// they stay less deep than that. Only a miss and a verdict's `lo` then have a meaning.
  double separation;
  double slop;
  /// The query has a slop that the task leaves out. A miss still answers the query, but a hit is only a lower
  /// bound on its time.
  bool ignores_slop;
  /// The bodies count as apart only while their gap exceeds this. Only a single task may set it, not one in a
  /// lane.
  double margin = 0;
};

/// A task whose motions are not yet set.
OSCULATE_PORTABLE Task task_of(const Hull& a, const Hull& b, const Request& request) {
  // Points and segments can cross without any depth, so a slop beyond their radii is left to the later
  // stages.
  const bool ignores_slop = request.slop > 0 && a.is_thin() && b.is_thin() &&
                            (a.radius + b.radius + request.separation) * (1 - 0x1p-40) < request.slop;
  return {{&a, &b},
          {nullptr, nullptr},
          request.window.lo,
          request.window.hi,
          scalar::minimum(default_tolerance(request.window), request.tolerance),
          request.separation,
          ignores_slop ? 0 : request.slop,
          ignores_slop};
}

OSCULATE_PORTABLE Task task_of(const Hull& a, const Hull& b, const Motion& motion_a, const Motion& motion_b,
                               const Request& request) {
  Task task = task_of(a, b, request);
  task.motion[0] = &motion_a;
  task.motion[1] = &motion_b;
  return task;
}

enum class Outcome : std::uint8_t {
  running,
  miss,       ///< Apart throughout the window.
  hit,        ///< Apart up to `lo`. By `hi`, the gap has passed through zero at order 1.
  overlap,    ///< Penetrating at the window's start.
  undecided,  ///< Apart from the window's start to `lo`, unless `lo` is that start.
};

/// A feature of a hull: a corner, or a point inside the face that starts at that corner.
struct Site {
  int index;
  bool on_face;
  double along;  ///< Only on a face: the point's distance from the corner.
};

struct ContactPoint {
  Vec2 point;  ///< In the world.
  Site site[2];
};

/// What the filter has proved about a task.
struct Verdict {
  Outcome outcome;
  /// For a hit: 1, or 2 for the ends of a segment that two faces share.
  int contact_count;
  /// The safe time, which is at most `lo`. The bodies are apart then even if their poses are rounded, unless
  /// it is the window's start.
  double safe;
  double lo;
  double hi;
  double depth;  ///< The depth of an overlap.
  Vec2 normal;   ///< For a hit or an overlap: in the world, from body 0 to body 1.
  ContactPoint contacts[2];
};

/// A verdict without contacts, whose `safe` and `lo` are both `time`.
OSCULATE_PORTABLE Verdict verdict_at(double time, Outcome outcome) {
  Verdict verdict{};
  verdict.outcome = outcome;
  verdict.safe = verdict.lo = time;
  return verdict;
}

/// The only contact of a hit, or the middle of its two.
OSCULATE_PORTABLE Vec2 point_of(const Verdict& hit) {
  return hit.contact_count == 1 ? hit.contacts[0].point
                                : 0.5 * (hit.contacts[0].point + hit.contacts[1].point);
}

/// Sets a contact between the site `own` on the hull `owner` and the site `other` on the other hull. At most
/// one of them may be on a face.
OSCULATE_PORTABLE void set_contact(ContactPoint& contact, const Vec2& point, int owner, const Site& own,
                                   const Site& other) {
  // Either body is the owner equally often, so a branch would be mispredicted. The sites are swapped with
  // masks instead.
  const int swap = (own.index ^ other.index) & -owner;
  const bool flips = (static_cast<int>(own.on_face != other.on_face) & owner) != 0;
  const double along = own.on_face ? own.along : other.along;
  contact.point = {point.x, point.y};
  contact.site[0] = {own.index ^ swap, own.on_face != flips, along};
  contact.site[1] = {other.index ^ swap, other.on_face != flips, along};
}

}  // namespace osculate::detail

// NOLINTEND(modernize-avoid-c-arrays)
