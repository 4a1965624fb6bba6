#pragma once

#include "ccd/rigid3d/motion/constant_spin.hpp"
#include "ccd/rigid3d/shape/vectors.hpp"
#include "ccd/search/local_time.hpp"

#include <array>

namespace osculate::detail::rigid3d {

/// The rotation of one body in local time: exact, and rounded once to doubles.
struct Rotation {
  Rotation(ConstantSpin motion, const LocalTime& local_time);

  /// `v` turned by the orientation at t = 0, times `denominator`.
  [[nodiscard]] ExactVector oriented(const ExactVector& v) const {
    return {dot(rows[0], v), dot(rows[1], v), dot(rows[2], v)};
  }

  /// The matrix of the orientation at t = 0 is `rows` divided by `denominator`, the quaternion's squared
  /// length.
  std::array<ExactVector, 3> rows;
  Dyadic denominator;
  ExactVector spin;  ///< The angular velocity, in the world and for the world's time.
  Dyadic squared_rate;

  Vec3 centre;
  std::array<Vec3, 3> rounded_columns;  ///< Of that matrix.
  Vec3 axis;                            ///< The unit vector along the spin.
  double local_rate = 0;                ///< In radians for each unit of local time.
  /// The cosine and the sine of the angle that the body has turned by the origin of local time.
  double first_cosine = 1;
  double first_sine = 0;
};

/// The motion of two bodies in local time, with the axes of the world and an origin that follows the centre
/// of body 0. Only differences of positions enter, so bodies far from the world's origin lose nothing.
struct RelativeMotion {
  RelativeMotion(ConstantSpin a, ConstantSpin b, const LocalTime& time);

  LocalTime local_time;
  std::array<Rotation, 2> rotation;
  /// From the centre of body 0 to that of body 1, by rising power of local time.
  std::array<ExactVector, 3> offset;
  std::array<Vec3, 3> rounded_offset;
  std::array<Vec3, 3> rounded_path;  ///< Of the centre of body 0, in the world.
};

}  // namespace osculate::detail::rigid3d
