#pragma once

// Contact manifolds: the points at which two bodies touch, or soon may. They are computed in ordinary
// floating point. They are inputs to the solver and need no proof, because the depth is proved for every
// step afterwards.

#include "dynamics/world/separating_axes.hpp"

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

inline ContactGeometry ManifoldPoint::place(const Frame& a, const Frame& b) const {
  const Frame& owner = owned_by_b ? b : a;
  const Frame& guest = owned_by_b ? a : b;
  const Vec2 arm = rotated(other, guest.rotation);
  const Vec2 way = (guest.position - owner.position) + (arm - rotated(own, owner.rotation));
  const Vec2 out = at_corner ? unit(way) : rotated(normal, owner.rotation);
  const double gap = dot(out, way) - own_radius - other_radius;
  return {guest.position + arm - (other_radius + gap / 2) * out, owned_by_b ? -out : out, gap};
}

/// Appends the contact points of two bodies whose gaps are at most `limit`, sorted by key. For two convex
/// bodies it may return the axis that it found. @pre a.id < b.id.
std::optional<SeparatingAxis> find_manifold_points(const PosedBody& a, const PosedBody& b, double limit,
                                                   std::vector<ManifoldPoint>& points);

}  // namespace osculate::world::detail
