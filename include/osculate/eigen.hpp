#pragma once

// `Vec2` and `Vec3` convert to Eigen's vectors, and are assigned from them, with no header. This one is for
// arguments and initialisers, and for matrices of points. You supply Eigen.

#include <osculate/limits.hpp>
#include <osculate/vec2.hpp>
#include <osculate/vec3.hpp>

#include <Eigen/Core>

#include <type_traits>
#include <vector>

namespace osculate {

/// The `Vec2` or `Vec3` with the same numbers.
template <class Vector>
requires detail::EigenVector<Vector, 2> || detail::EigenVector<Vector, 3>
[[nodiscard]] auto vec(const Vector& from) {
  std::conditional_t<Vector::SizeAtCompileTime == 2, Vec2, Vec3> to;
  return to = from;
}

/// One `Vec2` or `Vec3` for each row. For columns, pass `points.transpose()`.
///
/// @throws Error if the rows have another length.
template <class Vec, class Matrix>
[[nodiscard]] std::vector<Vec> from_rows(const Eigen::DenseBase<Matrix>& points) {
  constexpr int size = std::is_same_v<Vec, Vec2> ? 2 : 3;
  if (points.cols() != size) throw Error("each row must be one point");
  const auto& numbers = points.derived().eval();
  std::vector<Vec> all(static_cast<std::size_t>(points.rows()));
  for (Eigen::Index i = 0; i < points.rows(); ++i)
    all[static_cast<std::size_t>(i)] = numbers.template block<1, size>(i, 0);
  return all;
}

}  // namespace osculate
