#pragma once

#include "gap/clock.hpp"
#include "numeric/dyadic.hpp"

#include <osculate/motion.hpp>

#include <array>

namespace osculate::detail {

inline Complex exact(Vec2 v) { return {v.x, v.y}; }

/// The motion of body 1 (`b`) relative to body 0 (`a`), in local time: exact, and rounded once to doubles.
/// Only differences of positions enter, so bodies far from the origin lose nothing.
struct RelativeMotion {
  RelativeMotion(const Motion& a, const Motion& b, const Clock& clock);

  /// From the centre of body 0 to that of body 1, by rising power of time.
  std::array<Complex, 3> offset;
  std::array<Dyadic, 2> phase;
  std::array<Dyadic, 2> rate;
  std::array<Vec2, 2> centre;

  std::array<Vec2, 3> rounded_offset;
  std::array<Vec2, 3> rounded_path;   ///< Of the centre of body 0, in the world.
  std::array<Vec2, 2> rounded_phase;  ///< Cosine and sine.
  std::array<double, 2> rounded_rate{};
  double rounded_rate_difference = 0;  ///< Rate 1 less rate 0.
};

}  // namespace osculate::detail
