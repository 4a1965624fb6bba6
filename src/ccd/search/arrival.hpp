#pragma once

#include "numeric/rounding.hpp"

namespace osculate::detail {

/// How one centre moves relative to another, at the start of a window.
struct Approach {
  double ahead;  ///< How far the other centre is in the direction of the relative velocity.
  double aside;  ///< How far it is from that line.
  double speed;
  double acceleration;  ///< At least its size.
};

/// A time before which the centres are further apart than `reach`. It is after the window if they stay so.
///
/// Their offset is its value at the start, plus the velocity there times the time since, plus at most `bend`.
/// It can be within reach only where both its components are: along that velocity, and across it.
inline double earliest_arrival(const Approach& approach, double reach, Interval window) {
  const double duration = window.hi - window.lo;
  const double bend = (approach.acceleration * duration / 2 + DBL_MIN) * duration;
  reach = inflated(reach + bend);
  if (approach.aside > reach || approach.ahead < -reach) return infinity;
  if (!(approach.ahead > reach)) return window.lo;
  const double wait = (approach.ahead - reach) / inflated(approach.speed + DBL_MIN);
  return wait > 2 * duration ? infinity : std::max(window.lo, below(window.lo + below(wait)));
}

}  // namespace osculate::detail
