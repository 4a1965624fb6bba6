#pragma once

// Conversions to and from Eigen, which you supply. Even without this header, `Vec2` and `Vec3` convert to
// Eigen's vectors, and can be assigned from those of a fixed size. This header is for function arguments,
// initialisers, expressions, matrices of points, and quaternions.

#include <osculate/limits.hpp>
#include <osculate/space/motion.hpp>
#include <osculate/vec2.hpp>
#include <osculate/vec3.hpp>

#include <Eigen/Core>
#include <Eigen/Geometry>

#include <vector>

namespace osculate {

namespace detail {
template <class Vec, class Vector>
Vec from_eigen(const Eigen::DenseBase<Vector>& from) {
  constexpr int size = sizeof(Vec) / sizeof(double);
  static_assert(Vector::SizeAtCompileTime == size || Vector::SizeAtCompileTime == Eigen::Dynamic);
  if (from.size() != size) throw Error("the vector has another number of coordinates");
  Vec to;
  return to = from.derived().template head<size>();
}
}  // namespace detail

/// Converts a row or a column vector.
/// @throws Error if its size is dynamic and wrong. So do `vec3` and `from_rows`.
template <class Vector>
[[nodiscard]] Vec2 vec2(const Eigen::DenseBase<Vector>& from) {
  return detail::from_eigen<Vec2>(from);
}
template <class Vector>
[[nodiscard]] Vec3 vec3(const Eigen::DenseBase<Vector>& from) {
  return detail::from_eigen<Vec3>(from);
}

/// Converts by the names of the coefficients, since Eigen stores w last and `space::Quaternion` has it first.
template <class Rotation>
[[nodiscard]] space::Quaternion quaternion(const Eigen::QuaternionBase<Rotation>& from) {
  return {from.w(), from.x(), from.y(), from.z()};
}

[[nodiscard]] inline Eigen::Vector2d to_eigen(Vec2 v) { return v; }
[[nodiscard]] inline Eigen::Vector3d to_eigen(Vec3 v) { return v; }
/// The length is kept. Eigen rotates only by unit quaternions, such as those from `space::pose_at`.
[[nodiscard]] inline Eigen::Quaterniond to_eigen(space::Quaternion q) { return {q.w, q.x, q.y, q.z}; }

/// One `Vec2` or `Vec3` for each row. For columns, pass `points.transpose()`.
template <class Vec, class Matrix>
[[nodiscard]] std::vector<Vec> from_rows(const Eigen::DenseBase<Matrix>& points) {
  const auto& numbers = points.derived().eval();
  std::vector<Vec> all(static_cast<std::size_t>(points.rows()));
  for (Eigen::Index i = 0; i < points.rows(); ++i)
    all[static_cast<std::size_t>(i)] = detail::from_eigen<Vec>(numbers.row(i));
  return all;
}

}  // namespace osculate
