#pragma once

// The data that the stages of a vertex-face or edge-edge query pass to each other.
//
// The vectors from a point of the first primitive to a point of the second fill a polygon, their Minkowski
// difference. It is a triangle for a vertex and a face, and a parallelogram for two edges. Its corners move
// on straight lines, and the distance between the primitives is its distance from the origin. With corners P₀
// … Pₗ, its point with the coordinates (u, v) is P₀ + u (P₁ - P₀) + v (Pₗ - P₀).

#include "numeric/simd/lanes.hpp"

#include <osculate/limits.hpp>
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

/// A corner of the Minkowski difference: the vertex `head` minus the vertex `tail`, at the coordinates (u,
/// v).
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

/// Whether a query takes a vertex at this place.
OSCULATE_PORTABLE bool is_in_range(Vec3 at) {
  return fabs(at.x) <= limits::magnitude && fabs(at.y) <= limits::magnitude &&
         fabs(at.z) <= limits::magnitude;
}

/// As `linear::position_at`.
template <class Vector>
constexpr Vector rounded_position(const linear::Path<Vector>& path, double t) {
  return t == 1 ? path.end : path.start + t * (path.end - path.start);
}

/// The outcomes of the filter. They are doubles, so that lanes can hold them.
namespace outcome {
inline constexpr double nothing_yet = 0;
inline constexpr double undecided = 1;
inline constexpr double miss = 2;
inline constexpr double hit = 3;
}  // namespace outcome

/// After this many steps a query goes to the exact stage, which costs about as much as a thousand steps.
inline constexpr int most_steps = 64;

/// Validated settings, in the form that the filter takes.
struct FilterSettings {
  double separation = 0;
  double width = 0;  ///< The width of a bracket. If it is 0, the filter proves no hit.
};

/// What the filter has proved.
template <class Number>
struct FilterResult {
  Number outcome;
  Number clear;  ///< There is no touch in [0, `clear`], unless that is 0.
  Number safe;   ///< A time that is valid as `Impact::t_safe`.
  Number hi;     ///< The end of the bracket. This and the members below are set only for a hit.
  Number u;
  Number v;
  Number nx;
  Number ny;
  Number nz;
};

/// Converts the coordinates (u, v) to the four barycentric weights of `Impact::weights`.
OSCULATE_PORTABLE void write_weights(Kind kind, double u, double v, double* weights) {
  const bool face = kind == Kind::vertex_face;
  weights[0] = face ? 1 : 1 - u;
  weights[1] = face ? scalar::maximum(1 - u - v, 0) : u;
  weights[2] = face ? u : 1 - v;
  weights[3] = v;
}

}  // namespace osculate::detail::straight
