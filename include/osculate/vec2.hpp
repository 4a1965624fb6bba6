#pragma once

#include <osculate/detail/foreign_vector.hpp>

namespace osculate {

/// A point or a vector in the plane.
struct Vec2 {
  double x = 0;
  double y = 0;

  /// Conversions to and from Eigen's vectors. See also eigen.hpp.
  template <detail::EigenResult<2> Vector>
  operator Vector() const {  // NOLINT(google-explicit-constructor): exact
    return Vector(x, y);
  }
  template <detail::EigenVector<2> Vector>
  Vec2& operator=(const Vector& from) {
    const auto& numbers = from.eval();
    return *this = Vec2{numbers[0], numbers[1]};
  }

  friend constexpr bool operator==(Vec2, Vec2) = default;
  friend constexpr Vec2 operator+(Vec2 a, Vec2 b) noexcept { return {a.x + b.x, a.y + b.y}; }
  friend constexpr Vec2 operator-(Vec2 a, Vec2 b) noexcept { return {a.x - b.x, a.y - b.y}; }
  friend constexpr Vec2 operator-(Vec2 a) noexcept { return {-a.x, -a.y}; }
  friend constexpr Vec2 operator*(double k, Vec2 a) noexcept { return {k * a.x, k * a.y}; }
  friend constexpr Vec2 operator*(Vec2 a, double k) noexcept { return k * a; }
};

[[nodiscard]] constexpr double dot(Vec2 a, Vec2 b) noexcept { return a.x * b.x + a.y * b.y; }

}  // namespace osculate
