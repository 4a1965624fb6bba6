#pragma once

// What the broad phases of a deforming mesh share, on the CPU and on a device: its primitives, the margin of
// their boxes, and a cheap proof that two of them stay apart.

#include "ccd/linear/pair.hpp"
#include "numeric/rounding.hpp"

#include <array>

namespace osculate::detail::straight {

/// The vertices of a face. An edge has its lesser vertex first. An edge or a vertex repeats its last.
using Primitive = std::array<std::uint32_t, 3>;

/// Two primitives that share no vertex. The first has no more dimensions than the second.
struct Candidate {
  Primitive a;
  Primitive b;
};

/// In the order of `MeshStep::vertices`. Of two edges, the one with the lesser vertices comes first.
constexpr std::array<std::uint32_t, 4> vertices_in(Kind kind, const Candidate& pair) {
  if (kind == Kind::vertex_face) return {pair.a[0], pair.b[0], pair.b[1], pair.b[2]};
  if (pair.a[0] < pair.b[0]) return {pair.a[0], pair.a[1], pair.b[0], pair.b[1]};
  return {pair.b[0], pair.b[1], pair.a[0], pair.a[1]};
}

/// A bound on the taxicab norm of a vertex on all its path. Its rounding errors are in proportion to that.
OSCULATE_SHARED inline double size_of_path(Vec3 start, Vec3 end) {
  return std::max(std::abs(start.x) + std::abs(start.y) + std::abs(start.z),
                  std::abs(end.x) + std::abs(end.y) + std::abs(end.z));
}

/// How far a box must reach beyond a vertex whose path has the size X. The position at a horizon errs by at
/// most 5uX, the caller's rounding moves a vertex by at most 5uX, and adding the pad errs by u(X + pad).
OSCULATE_SHARED inline double box_pad(double separation, double size) {
  return inflated(separation / 2) + 16 * roundoff * size + underflow_pad;
}

/// The paths of the vertices of two primitives, of which the first has `split` vertices.
template <std::size_t split, std::size_t count>
struct MovingPair {
  /// Whether a few likely axes prove that the primitives keep the separation up to the horizon, also in the
  /// move to the rounded positions at any time up to then. `size` is the largest `size_of_path` of the
  /// vertices.
  [[nodiscard]] OSCULATE_SHARED bool stays_apart(double horizon, double separation, double size) const {
    // In units of u times the size and the axis's length, a height errs by at most 3 at either end, and by 8
    // at the horizon. So a gap errs by at most 18, and the caller's rounding changes it by at most 10.
    const double clearance = inflated(separation) + 32 * roundoff * size + underflow_pad;
    const Vec3 between = offset();
    if (is_apart_along(between, horizon, clearance)) return true;
    const Vec3 upwards = normal();
    if (is_apart_along(std::copysign(1.0, dot(upwards, between)) * upwards, horizon, clearance)) return true;
    return split == 2 && count == 4 && is_apart_along(across_an_edge(between), horizon, clearance);
  }

  /// Whether the second primitive stays ahead of the first along `axis`, by more than `clearance`, up to the
  /// horizon. Any axis is sound, and one whose length overflows proves nothing.
  [[nodiscard]] OSCULATE_SHARED bool is_apart_along(Vec3 axis, double horizon, double clearance) const {
    std::array<double, count> before;
    std::array<double, count> after;
    for (std::size_t k = 0; k < count; ++k) {
      before[k] = dot(axis, start[k]);
      after[k] = before[k] + horizon * (dot(axis, end[k]) - before[k]);
    }
    const double length = std::sqrt(dot(axis, axis)) + 0x1p-500;
    return std::min(gap_of(before), gap_of(after)) > length * clearance + underflow_pad;
  }

  [[nodiscard]] OSCULATE_SHARED static double gap_of(const std::array<double, count>& heights) {
    double behind = heights[0];
    double ahead = heights[split];
    for (std::size_t k = 1; k < split; ++k) behind = std::max(behind, heights[k]);
    for (std::size_t k = split + 1; k < count; ++k) ahead = std::min(ahead, heights[k]);
    return ahead - behind;
  }

  /// From the middle of the first primitive to that of the second. It parts most neighbours in one surface.
  [[nodiscard]] OSCULATE_SHARED Vec3 offset() const {
    Vec3 a = start[0];
    Vec3 b = start[split];
    for (std::size_t k = 1; k < split; ++k) a = a + start[k];
    for (std::size_t k = split + 1; k < count; ++k) b = b + start[k];
    return (1.0 / (count - split)) * b - (1.0 / split) * a;
  }

  /// Perpendicular to the face, or to both edges. It parts most layers that lie on each other.
  [[nodiscard]] OSCULATE_SHARED Vec3 normal() const {
    const Vec3 side = count - split == 3 ? start[count - 3] - start[count - 2] : start[0] - start[1];
    return cross(side, start[count - 1] - start[count - 2]);
  }

  /// The part of `offset` that is perpendicular to the longer of two edges. It parts more neighbours.
  [[nodiscard]] OSCULATE_SHARED Vec3 across_an_edge(Vec3 offset) const {
    const Vec3 a = start[1] - start[0];
    const Vec3 b = start[count - 1] - start[count - 2];
    const Vec3 edge = dot(a, a) > dot(b, b) ? a : b;
    return dot(edge, edge) * offset - dot(edge, offset) * edge;
  }

  std::array<Vec3, count> start;
  std::array<Vec3, count> end;
};

}  // namespace osculate::detail::straight
