#pragma once

// The proof that ends conservative advancement: one pair of features touches within the tolerance, at
// order 1.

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
};

/// Writes the hit and returns true, if it can be proved. `tops` has the vertices of a that are furthest along
/// the axis, and those of b that are furthest against it. They propose the two features.
[[nodiscard]] bool prove_hit(const Approach& approach, const std::array<TopVertices, 2>& tops,
                             space::Impact& impact);

}  // namespace osculate::detail::rigid3d
