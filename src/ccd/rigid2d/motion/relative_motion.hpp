#pragma once

#include "ccd/rigid2d/motion/constant_spin.hpp"
#include "ccd/search/local_time.hpp"
#include "numeric/dyadic.hpp"

#include <osculate/motion.hpp>

#include <array>
#include <optional>

namespace osculate::detail {

inline Complex exact(Vec2 v) { return {v.x, v.y}; }
inline Vec2 nearest(const Complex& z) { return {z.re.nearest(), z.im.nearest()}; }
/// The unit vector along a vector of any size, to rounding.
[[nodiscard]] Vec2 direction_of(const Complex& z);

/// A translation that is added to the motion of body 1. It is the sum of its members.
struct Shift {
  std::array<Complex, 3> path{};   ///< In the world, by rising power of local time.
  std::array<Complex, 2> fixed{};  ///< In the frame of each body, so that it turns with that body.

  [[nodiscard]] static Shift fixed_in(int body, const Complex& move) {
    Shift shift;
    shift.fixed[body] = move;
    return shift;
  }
};

/// The motion of body 1 (`b`) relative to body 0 (`a`), in local time: exact, and rounded once to doubles.
/// Only differences of positions enter, so bodies far from the origin lose nothing.
struct RelativeMotion {
  RelativeMotion(ConstantSpin a, ConstantSpin b, const LocalTime& local_time);

  /// If the bodies return to the same relative pose within a window, a time a little longer than that period.
  [[nodiscard]] std::optional<Dyadic> period() const;

  /// A translation that turns with a body is the same as moving that body's vertices against its centre. So
  /// one that is fixed in body 0 leaves body 1 where it is in the world, and moves body 0 the other way.
  void add(const Shift& shift);

  /// From the centre of body 0 to that of body 1, by rising power of time.
  std::array<Complex, 3> offset;
  std::array<Dyadic, 2> phase;
  std::array<Dyadic, 2> rate;
  std::array<Complex, 2> exact_centre;

  std::array<Vec2, 2> centre;  ///< The same as `exact_centre`, unless a shift was added.
  std::array<Vec2, 3> rounded_offset;
  std::array<Vec2, 3> rounded_path;   ///< Of the centre of body 0, in the world.
  std::array<Vec2, 2> rounded_phase;  ///< Cosine and sine.
  std::array<double, 2> rounded_rate{};
  double rounded_rate_difference = 0;  ///< Rate 1 less rate 0.
};

}  // namespace osculate::detail
