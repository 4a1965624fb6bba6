#pragma once

// What the stages of a query pass to each other.
//
// The differences of a point of the second primitive and a point of the first fill a polygon: a triangle for
// a vertex and a face, and a parallelogram for two edges. Its corners move on straight lines, and the
// distance of the primitives is its distance from the origin. With corners P₀ … Pₗ, the point (u, v) of it is
// P₀ + u (P₁ - P₀) + v (Pₗ - P₀).

#include "numeric/simd/lanes.hpp"

#include <osculate/linear.hpp>

namespace osculate::detail::straight {

using linear::Kind;

// NOLINTBEGIN(modernize-avoid-c-arrays): a device has no std::array
/// The vertices of two primitives.
struct Pair {
  linear::Path<Vec3> vertex[4];
};
// NOLINTEND(modernize-avoid-c-arrays)

template <Kind kind>
inline constexpr int corner_count = kind == Kind::vertex_face ? 3 : 4;

/// Corner i is the vertex `head` less the vertex `tail`, and has these u and v.
struct Corner {
  int head;
  int tail;
  double u;
  double v;
};

OSCULATE_PORTABLE constexpr Corner corner_of(Kind kind, int i) {
  if (kind == Kind::vertex_face) return {i + 1, 0, i == 1 ? 1.0 : 0.0, i == 2 ? 1.0 : 0.0};
  const int tail = i == 1 || i == 2 ? 1 : 0;
  return {2 + i / 2, tail, static_cast<double>(tail), i < 2 ? 0.0 : 1.0};
}

/// The outcomes of the filter. They are doubles, so that lanes can hold them.
namespace found {
inline constexpr double nothing_yet = 0;
inline constexpr double undecided = 1;
inline constexpr double miss = 2;
inline constexpr double hit = 3;
}  // namespace found

/// After so many steps a query goes to the exact stage, which costs about as much as a thousand.
inline constexpr int most_steps = 64;

/// Valid settings, as the filter takes them.
struct Aim {
  double separation = 0;
  double width = 0;  ///< Of its brackets. With 0 it proves no hit.
};

/// What the filter has proved.
template <class Number>
struct Findings {
  Number outcome;
  Number clear;  ///< There is no touch in [0, `clear`], unless that is 0.
  Number safe;   ///< A safe time.
  Number hi;     ///< The rest are set on a hit.
  Number u;
  Number v;
  Number nx;
  Number ny;
  Number nz;
};

/// As `Impact::weights`.
OSCULATE_PORTABLE void write_weights(Kind kind, double u, double v, double* weights) {
  const bool face = kind == Kind::vertex_face;
  weights[0] = face ? 1 : 1 - u;
  weights[1] = face ? scalar::maximum(1 - u - v, 0) : u;
  weights[2] = face ? u : 1 - v;
  weights[3] = v;
}

}  // namespace osculate::detail::straight
