#pragma once

#include "ccd/rigid3d/advance/hit_proof.hpp"

namespace osculate::detail::rigid3d {

/// How far things can be from their computed values anywhere in a bracket, and the signs that this leaves
/// certain. docs/space-filter.md derives the bounds.
struct Drift {
  OSCULATE_SHARED Drift(const Approach& approach, double width)
      : error(approach.epsilon * approach.size),
        speed(approach.most_speed + approach.rates * approach.size),
        shift(speed * width + error),
        turn(approach.rates * width + approach.epsilon) {}

  /// A bound on the error of a product of an edge, a vector from one body to the other, and perhaps the
  /// normal.
  [[nodiscard]] OSCULATE_SHARED double product_error(Vec3 edge, Vec3 across) const {
    const double edge_error = turn * taxicab(edge) + 2 * error;
    return (edge_error + wobble * taxicab(edge)) * taxicab(across) + (taxicab(edge) + edge_error) * 2 * shift;
  }

  /// 1 or -1 if the point stays to the left or to the right of an edge, as seen against the normal, or else
  /// 0.
  [[nodiscard]] OSCULATE_SHARED int side_of(Vec3 from, Vec3 to, Vec3 point, Vec3 normal) const {
    return sign_of(dot(cross(to - from, point - from), normal), product_error(to - from, point - from));
  }

  /// 1 if the point stays beyond `from` in the direction of `to`, -1 if it stays short of it, or else 0.
  [[nodiscard]] OSCULATE_SHARED int lead_of(Vec3 from, Vec3 to, Vec3 point) const {
    return sign_of(dot(to - from, point - from), product_error(to - from, point - from));
  }

  double error;       ///< εL
  double speed;       ///< S, which bounds the speed of any point of b.
  double shift;       ///< d, which bounds the distance of a vertex from its computed place.
  double turn;        ///< τ, which bounds that of a unit vector that is fixed in b.
  double wobble = 0;  ///< ν, which bounds that of the normal.

 private:
  OSCULATE_SHARED static int sign_of(double product, double bound) {
    return static_cast<int>(product > bound) - static_cast<int>(product < -bound);
  }
};

}  // namespace osculate::detail::rigid3d
