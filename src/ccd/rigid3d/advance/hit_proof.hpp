#pragma once

// The proof that ends conservative advancement: one pair of features touches within the tolerance, at
// order 1. The features meet in a point, or are exactly parallel and share a segment or a patch.

#include "ccd/rigid3d/advance/hill_climbing.hpp"
#include "ccd/rigid3d/advance/task.hpp"

#include <osculate/space.hpp>

namespace osculate::detail::rigid3d {

/// Two convex parts that are about to touch. Vectors are in the frame of a at the time `t`, unless their
/// names say otherwise. The symbols are those of docs/space-filter.md.
struct Approach {
  struct Body {
    const SupportTable* part;
    Vec3 centre;  ///< In the body's own frame.
    Vec3 spin;
    double arm;  ///< At least the distance of every vertex from the centre.
  };

  Body a;  ///< Only this one may be a half-space.
  Body b;
  bool is_swapped;  ///< Whether the query has the bodies in the other order.

  double t;     ///< The parts are proved apart up to this time, which is after the window's start.
  double safe;  ///< The safe time, or -∞ if there is none.
  double end;
  double tolerance;

  Vec3 axis;  ///< A unit vector near the normal.
  Axes turn;  ///< A vertex y of b is at `turn.turned(y) + offset`.
  Vec3 offset;
  Vec3 position;  ///< Of b's centre relative to a's, as is the next.
  Vec3 velocity;
  Axes to_world;
  Vec3 world_position;  ///< Of a's centre, as is the next.
  Vec3 world_velocity;

  double clearance;          ///< ρ
  double size;               ///< L
  double most_speed;         ///< V
  double most_acceleration;  ///< A
  double rates;              ///< The sum of both rates of turning.
  double epsilon;            ///< ε
  double sink = 0;           ///< As in `Task`, as is the next. The clearance is already lowered by it.
  double sink_error = 0;
  /// Of a and b, for the exact tests of parallel features. Without them, only a hit with one contact is
  /// proved.
  std::array<const space::Motion*, 2> motions{};

  [[nodiscard]] OSCULATE_SHARED const Body& body(int number) const { return number == 0 ? a : b; }
  /// Where a vertex of a body is.
  [[nodiscard]] OSCULATE_SHARED Vec3 place(int number, std::uint32_t vertex) const {
    return number == 0 ? a.part->vertex(vertex) : turn.turned(b.part->vertex(vertex)) + offset;
  }
};

/// The parts at the start of the window, where they need not be apart. There is no axis yet. Returns nothing
/// if the query is invalid or out of range.
[[nodiscard]] OSCULATE_SHARED std::optional<Approach> approach_at_start(const Task& task);

/// Where conservative advancement has paused, since the parts seem to touch within the tolerance.
struct NearHit {
  double t;  ///< As in `Approach`, as are the next two.
  double safe;
  Vec3 axis;
  std::array<std::uint32_t, 2>
      vertices;  ///< One of each part that is furthest towards the other, or nearly so.
};

/// `prove_hit`, for a task that was advanced elsewhere. @pre It has no slop.
[[nodiscard]] OSCULATE_SHARED bool prove_near_hit(const Task& task, const NearHit& near, Verdict& verdict);

/// The `tops` of an approach, as `prove_hit` takes them.
[[nodiscard]] OSCULATE_SHARED std::array<TopVertices, 2> tops_of(const Approach& approach);

/// Writes the hit and returns true, if it can be proved. `tops` has the vertices of a that are furthest along
/// the axis, and those of b that are furthest against it. They propose the two features.
[[nodiscard]] OSCULATE_SHARED bool prove_hit(const Approach& approach, const std::array<TopVertices, 2>& tops,
                                             Verdict& verdict);

/// Writes the contacts, their point and normal, and the features of a touch at the time `approach.t`. Returns
/// false, and writes nothing, unless a face is proved to hold the other feature at that time and near it.
/// @pre The gap along the axis is zero then, and the vertices of each body in `tops` have one height along
/// it.
[[nodiscard]] OSCULATE_SHARED bool describe_rest(const Approach& approach,
                                                 const std::array<TopVertices, 2>& tops, Verdict& touch);

}  // namespace osculate::detail::rigid3d
