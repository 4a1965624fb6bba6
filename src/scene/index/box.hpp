#pragma once

// Axis-aligned boxes. A scene in the plane lies in z = 0, so one code serves both dimensions.

#include "ccd/rigid3d/shape/vectors.hpp"
#include "numeric/rounding.hpp"

namespace osculate::detail::scene {

using rigid3d::length;
using rigid3d::taxicab;
using rigid3d::unit;

inline Vec3 least(Vec3 a, Vec3 b) { return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)}; }
inline Vec3 greatest(Vec3 a, Vec3 b) { return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)}; }
inline Vec3 absolute(Vec3 v) { return {std::abs(v.x), std::abs(v.y), std::abs(v.z)}; }
inline Vec3 all_axes(double x) { return {x, x, x}; }
inline double coordinate(Vec3 v, int axis) { return axis == 0 ? v.x : axis == 1 ? v.y : v.z; }
/// The part of `v` that is perpendicular to a unit vector.
inline Vec3 across(Vec3 v, Vec3 direction) { return v - dot(v, direction) * direction; }

/// Its operations round to nearest. Whoever needs a bound grows the box by the error.
struct Box {
  Vec3 lo = all_axes(infinity);
  Vec3 hi = all_axes(-infinity);

  [[nodiscard]] static Box around(Vec3 centre, Vec3 half) { return {centre - half, centre + half}; }

  [[nodiscard]] Vec3 centre() const { return 0.5 * (lo + hi); }
  [[nodiscard]] Vec3 half() const { return 0.5 * (hi - lo); }
  [[nodiscard]] Box grown(Vec3 by) const { return {lo - by, hi + by}; }
  [[nodiscard]] Box grown(double by) const { return grown(all_axes(by)); }
  [[nodiscard]] Box moved(Vec3 by) const { return {lo + by, hi + by}; }
  [[nodiscard]] Box with(const Box& other) const { return {least(lo, other.lo), greatest(hi, other.hi)}; }
  [[nodiscard]] Box with(Vec3 point) const { return with(Box{point, point}); }
  /// The box of all its places along a move.
  [[nodiscard]] Box swept(Vec3 move) const { return with(moved(move)); }

  [[nodiscard]] bool contains(const Box& other) const {
    return lo.x <= other.lo.x && lo.y <= other.lo.y && lo.z <= other.lo.z && other.hi.x <= hi.x &&
           other.hi.y <= hi.y && other.hi.z <= hi.z;
  }
  [[nodiscard]] bool meets(const Box& other) const { return contains({other.hi, other.lo}); }
};

/// A box that moves along a straight line, over the fractions from 0 to 1.
struct SweptBox {
  Vec3 from;  ///< Its centre at the start.
  Vec3 move;
  Vec3 half;

  [[nodiscard]] static SweptBox of(const Box& box, Vec3 move = {}) {
    return {box.centre(), move, box.half()};
  }

  [[nodiscard]] Box bounds() const { return Box::around(from, half).swept(move); }
  /// At least the taxicab length of all its points. Rounding errors are in proportion to this.
  [[nodiscard]] double size() const { return taxicab(from) + taxicab(move) + taxicab(half); }
};

}  // namespace osculate::detail::scene
