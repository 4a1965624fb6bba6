#pragma once

// Vector helpers in doubles, and exact orientation predicates. In error bounds, u is the unit roundoff 2⁻⁵³.

#include <osculate/vec2.hpp>

#include <algorithm>
#include <cmath>

namespace osculate::detail {

constexpr double cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }
/// Rotates `a` a quarter turn anticlockwise.
constexpr Vec2 perpendicular(Vec2 a) { return {-a.y, a.x}; }
/// Rotates `a` by the angle of the unit vector `turn`. `unrotated` is the inverse.
inline Vec2 rotated(Vec2 a, Vec2 turn) { return {a.x * turn.x - a.y * turn.y, a.x * turn.y + a.y * turn.x}; }
inline Vec2 unrotated(Vec2 a, Vec2 turn) { return rotated(a, {turn.x, -turn.y}); }
/// |x| + |y|: a cheap bound on the length.
inline double taxicab(Vec2 a) { return std::abs(a.x) + std::abs(a.y); }

/// The Euclidean length, with a relative error of at most 2u at any scale.
inline double length(Vec2 a) {
  const double square = dot(a, a);
  return square > 1e-280 && square < 1e280 ? std::sqrt(square) : std::hypot(a.x, a.y);
}

/// The unit vector along `a`, with each coordinate within 3u. The zero vector gives (1, 0).
inline Vec2 unit(Vec2 a) {
  if (taxicab(a) < 1e-280) a = a * 0x1p900;
  const double size = length(a);
  return size > 0 ? Vec2{a.x / size, a.y / size} : Vec2{1, 0};
}

/// The lexicographic order: by x, then by y.
inline bool precedes(Vec2 a, Vec2 b) { return a.x < b.x || (a.x == b.x && a.y < b.y); }

/// The vector from one point to another. It keeps both points, so that the difference is never rounded.
struct Arrow {
  Vec2 from;
  Vec2 to;
};

inline Arrow reversed(Arrow a) { return {a.to, a.from}; }

/// The exact signs of the cross and dot products. They try doubles first, and fall back on exact arithmetic.
[[nodiscard]] int cross_sign(Arrow a, Arrow b);
[[nodiscard]] int dot_sign(Arrow a, Arrow b);

/// 1 if `c` is left of the line from `a` to `b`, -1 if right, 0 if on it. Exact.
inline int orientation(Vec2 a, Vec2 b, Vec2 c) { return cross_sign({a, b}, {a, c}); }

}  // namespace osculate::detail
