#pragma once

// Vectors in space, in doubles and exactly. In error bounds, u is the unit roundoff 2⁻⁵³.

#include "numeric/dyadic.hpp"
#include "numeric/simd/lanes.hpp"

#include <osculate/vec3.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace osculate::detail::rigid3d {

/// At least the Euclidean length, to rounding.
OSCULATE_SHARED inline double taxicab(Vec3 v) { return std::abs(v.x) + std::abs(v.y) + std::abs(v.z); }

/// The Euclidean length within 4u of itself, at any scale.
OSCULATE_SHARED inline double length(Vec3 v) {
  const double square = dot(v, v);
  if (square > 1e-250 && square < 1e250) return std::sqrt(square);
  const double scale = square < 1 ? 0x1p600 : 0x1p-600;
  return std::sqrt(dot(scale * v, scale * v)) / scale;
}

/// The unit vector along `v`, within 6u, at any scale. For the zero vector it is the x axis.
OSCULATE_SHARED inline Vec3 unit(Vec3 v) {
  const double largest = std::max(std::max(std::abs(v.x), std::abs(v.y)), std::abs(v.z));
  if (!(largest > 0)) return {1, 0, 0};
  if (largest < 1e-100) v = 0x1p600 * v;
  const double size = length(v);
  return {v.x / size, v.y / size, v.z / size};
}

/// A vector whose coordinates are exact numbers of some ring, such as `Dyadic`.
template <class Number>
struct VectorOf {
  Number x;
  Number y;
  Number z;

  [[nodiscard]] OSCULATE_SHARED bool is_zero() const { return x.is_zero() && y.is_zero() && z.is_zero(); }

  OSCULATE_SHARED friend VectorOf operator+(const VectorOf& a, const VectorOf& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
  }
  OSCULATE_SHARED friend VectorOf operator-(const VectorOf& a, const VectorOf& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
  }
  OSCULATE_SHARED friend VectorOf operator-(const VectorOf& a) { return {-a.x, -a.y, -a.z}; }
  OSCULATE_SHARED friend VectorOf operator*(const Number& k, const VectorOf& a) {
    return {k * a.x, k * a.y, k * a.z};
  }
  OSCULATE_SHARED friend Number dot(const VectorOf& a, const VectorOf& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
  }
  OSCULATE_SHARED friend VectorOf cross(const VectorOf& a, const VectorOf& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }
};

using ExactVector = VectorOf<Dyadic>;

inline ExactVector exact(Vec3 v) { return {v.x, v.y, v.z}; }
inline Vec3 nearest(const ExactVector& v) { return {v.x.nearest(), v.y.nearest(), v.z.nearest()}; }

/// The unit vector along an exact vector of any size, within 8u.
inline Vec3 direction_of(const ExactVector& v) {
  const int scale = -(abs(v.x) + abs(v.y) + abs(v.z)).top_bit();
  return unit(nearest({v.x.scaled(scale), v.y.scaled(scale), v.z.scaled(scale)}));
}

}  // namespace osculate::detail::rigid3d
