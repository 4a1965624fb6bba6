#pragma once

// Contact manifolds: the points at which two bodies touch, or soon may. They are computed in ordinary
// floating point. They are inputs to the solver and need no proof, because a collision query checks every
// step afterwards.

#include "dynamics/world/world_state.hpp"

#include <tuple>

namespace osculate::world::detail {

/// Identifies a contact point from one step to the next, for the warm start.
struct ContactKey {
  std::uint32_t a;  ///< The body with the lesser index.
  std::uint32_t b;
  std::uint32_t piece_a;
  std::uint32_t piece_b;
  std::uint32_t end;  ///< 0 or 1, for the two ends of an edge contact.

  friend bool operator==(const ContactKey&, const ContactKey&) = default;
  friend bool operator<(const ContactKey& x, const ContactKey& y) {
    return std::tie(x.a, x.b, x.piece_a, x.piece_b, x.end) < std::tie(y.a, y.b, y.piece_a, y.piece_b, y.end);
  }
};

/// A contact point in world coordinates, at some poses of its bodies.
struct ContactGeometry {
  Vec2 point;
  Vec2 normal;  ///< From `a` to `b`.
  double gap = 0;
};

/// A point of one body against a face or a corner of the other body, which is called the owner. It is stored
/// in the bodies' frames, so that it can be evaluated at other poses.
struct ManifoldPoint {
  [[nodiscard]] ContactGeometry place(const Frame& a, const Frame& b) const;

  ContactKey key;
  bool owned_by_b;
  bool at_corner;
  Vec2 normal;  ///< Of the face, in the owner's frame.
  Vec2 own;     ///< The corner or the start of the face, in the owner's frame and relative to its centre.
  Vec2 other;   ///< The point, in the other body's frame and relative to its centre.
  double own_radius;
  double other_radius;
  ContactGeometry now{};
  double closing = 0;  ///< The speed at which the gap closes now.
};

/// Appends the contact points of two bodies whose gaps are now at most `limit`, sorted by key. @pre a < b.
void find_manifold_points(const WorldState& state, std::uint32_t a, std::uint32_t b, double limit,
                          std::vector<ManifoldPoint>& points);

}  // namespace osculate::world::detail
