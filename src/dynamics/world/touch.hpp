#pragma once

// The points at which two bodies touch, or soon may. They are found in plain doubles and only propose: the
// collision queries check every motion that comes of them.

#include "dynamics/world/actor.hpp"

#include <tuple>

namespace osculate::world::detail {

/// Names a point from one step to the next.
struct PointKey {
  std::uint32_t a;  ///< The lesser body.
  std::uint32_t b;
  std::uint32_t piece_a;
  std::uint32_t piece_b;
  std::uint32_t end;  ///< Of a shared stretch.

  friend bool operator==(const PointKey&, const PointKey&) = default;
  friend bool operator<(const PointKey& x, const PointKey& y) {
    return std::tie(x.a, x.b, x.piece_a, x.piece_b, x.end) < std::tie(y.a, y.b, y.piece_a, y.piece_b, y.end);
  }
};

/// In the world, at some poses.
struct Placed {
  Vec2 point;
  Vec2 normal;  ///< From `a` to `b`.
  double gap = 0;
};

/// A point of one body against a face or a corner of the other, its owner. Each is in its own body's frame,
/// from the centre.
struct TouchPoint {
  [[nodiscard]] Placed place(const Frame& a, const Frame& b) const;

  PointKey key;
  bool owned_by_b;
  bool at_corner;
  Vec2 normal;
  Vec2 own;
  Vec2 other;
  double own_radius;
  double other_radius;
  Placed now{};
  double closing = 0;  ///< Its speed, now.
};

/// Appends the points of two bodies whose gaps are at most `limit` now. @pre a < b.
void find_points(const Cast& cast, std::uint32_t a, std::uint32_t b, double limit,
                 std::vector<TouchPoint>& points);

}  // namespace osculate::world::detail
