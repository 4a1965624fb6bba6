#pragma once

// Random bodies in either dimension, for the properties of scenes. A case has thousands of numbers, so the
// property that is running draws only their seed.

#include "generators.hpp"

#include <osculate/level_shapes.hpp>
#include <osculate/scene.hpp>

#include <cmath>
#include <numbers>
#include <random>

namespace osculate::test {

using detail::Plane;
using detail::Space;

template <class Vector>
double norm(Vector v) {
  return std::sqrt(dot(v, v));
}

template <class In>
class RandomBodies {
 public:
  static constexpr bool is_plane = std::is_same_v<In, Plane>;
  using Vector = typename In::Vector;
  using Shape = typename In::Shape;
  using Part = typename In::Part;
  using Motion = typename In::Motion;

  /// z is left out in the plane.
  static Vector at(double x, double y, double z = 0) {
    if constexpr (is_plane) {
      return {x, y};
    } else {
      return {x, y, z};
    }
  }

  /// A polygon in the plane. In space it is drawn out along z, from -depth to depth.
  static Part prism(const std::vector<Vec2>& outline, double depth) {
    Part part;
    for (const Vec2 corner : outline) {
      part.vertices.push_back(at(corner.x, corner.y, -depth));
      if (!is_plane) part.vertices.push_back(at(corner.x, corner.y, depth));
    }
    return part;
  }
  static Shape box(double x, double y, double z) {
    return Shape({prism({{-x, -y}, {x, -y}, {x, y}, {-x, y}}, z)});
  }

  double between(double lo, double hi) {
    return lo + (hi - lo) * static_cast<double>(random_() >> 11U) * 0x1p-53;
  }
  std::size_t below(std::size_t n) { return random_() % n; }
  bool one_in(std::size_t n) { return below(n) == 0; }
  Vector vector(double most) {
    const std::array numbers{between(-most, most), between(-most, most), between(-most, most)};
    return at(numbers[0], numbers[1], numbers[2]);
  }

  void turn(Motion& motion) {
    if constexpr (is_plane) {
      motion.angle = between(-4, 4);
    } else {
      motion.orientation = {between(-1, 1), between(-1, 1), between(-1, 1), between(-1, 1)};
    }
  }
  void spin(Motion& motion, double most) {
    if constexpr (is_plane) {
      motion.angular_velocity = between(-most, most);
    } else {
      motion.angular_velocity = vector(most);
    }
  }

  /// A point, a segment, a triangle or in space a small hull, which may be rounded.
  Part convex(double size) {
    Part part{.radius = one_in(3) ? between(0, size / 2) : 0};
    for (std::size_t i = 1 + below(is_plane ? 3 : 6); i > 0; --i) part.vertices.push_back(vector(size));
    return part;
  }

  /// Also shapes of many pieces.
  Shape any_shape(double size) {
    if (one_in(4)) return box(between(0.1, 1) * size, size, size / 2);
    if (one_in(6)) return Shape({convex(size), convex(size), convex(size)});
    return one_in(5) ? outline(size) : Shape({convex(size)});
  }

  Motion any_motion(double spread, double speed) {
    Motion motion{.position = vector(spread), .velocity = vector(speed)};
    if (one_in(2)) turn(motion);
    if (one_in(4)) motion.centre = vector(spread / 16);
    if (speed > 0 && one_in(4)) motion.acceleration = vector(speed);
    if (speed > 0 && one_in(3)) spin(motion, one_in(2) ? 0.1 : 4);
    return motion;
  }

 private:
  /// A star or a chain in the plane. In space, a height field or a closed mesh.
  Shape outline(double size) {
    if constexpr (is_plane) {
      std::vector<Vec2> star;
      star.reserve(12);
      for (int i = 0; i < 12; ++i)
        star.push_back(between(0.3, 2) * size *
                       Vec2{std::cos(i * std::numbers::pi / 6), std::sin(i * std::numbers::pi / 6)});
      return one_in(2) ? Shape::polygon(star) : open_chain(star);
    } else {
      std::vector<double> heights(16);
      for (double& height : heights) height = between(-size, size);
      if (one_in(2)) return space::height_field(heights, 4, {size, size});
      return Shape::mesh({vector(3 * size), vector(3 * size), vector(3 * size), vector(3 * size)},
                         {{0, 1, 2}, {1, 0, 3}, {1, 2, 3}, {0, 2, 3}});
    }
  }

  std::mt19937_64 random_{static_cast<std::uint64_t>(draw_int(0, 1 << 30))};
};

}  // namespace osculate::test
