#pragma once

#include <osculate/detail/foreign_vector.hpp>

namespace osculate {

/// A point or a vector in space.
struct Vec3 {
  double x = 0;
  double y = 0;
  double z = 0;

  /// Conversions to and from Eigen's vectors. See also eigen.hpp.
  template <detail::EigenResult<3> Vector>
  operator Vector() const {  // NOLINT(google-explicit-constructor): exact
    return Vector(x, y, z);
  }
  template <detail::EigenVector<3> Vector>
  Vec3& operator=(const Vector& from) {
    const auto& numbers = from.eval();
    return *this = Vec3{numbers[0], numbers[1], numbers[2]};
  }

  friend constexpr bool operator==(Vec3, Vec3) = default;
  friend constexpr Vec3 operator+(Vec3 a, Vec3 b) noexcept { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend constexpr Vec3 operator-(Vec3 a, Vec3 b) noexcept { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend constexpr Vec3 operator-(Vec3 a) noexcept { return {-a.x, -a.y, -a.z}; }
  friend constexpr Vec3 operator*(double k, Vec3 a) noexcept { return {k * a.x, k * a.y, k * a.z}; }
  friend constexpr Vec3 operator*(Vec3 a, double k) noexcept { return k * a; }

  // These are hidden friends, so that `dot({1, 2}, {3, 4})` still calls the overload for `Vec2`.
  [[nodiscard]] friend constexpr double dot(Vec3 a, Vec3 b) noexcept {
    return a.x * b.x + a.y * b.y + a.z * b.z;
  }
  [[nodiscard]] friend constexpr Vec3 cross(Vec3 a, Vec3 b) noexcept {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }
};

}  // namespace osculate
