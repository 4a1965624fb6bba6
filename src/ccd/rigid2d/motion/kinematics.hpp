#pragma once

// What the collision code may ask of any motion, whatever its kind. The rest of that interface is `pose_at`,
// `MotionBounds` (positions and derivatives over a span of time) and `RelativeMotion` (the exact form).

#include <osculate/interval.hpp>
#include <osculate/motion.hpp>

#include <string_view>

namespace osculate::detail {

/// Checks the numbers of a motion, and how far it travels and turns. @pre The window is valid.
/// @throws Error, naming `owner`, if one is not finite or is beyond a limit.
void check_motion(const Motion& motion, Interval window, std::string_view owner);

/// At least the rate at which the body turns, in either direction, at any time.
[[nodiscard]] double fastest_turning(const Motion& motion);

/// Whether the two bodies have exactly the same angle at all times.
[[nodiscard]] bool have_equal_angles(const Motion& a, const Motion& b);

/// The size of the terms that place a point, `arm` from the origin of its frame, at time `t`. Changing each
/// input by a small fraction of itself moves the point by at most that fraction of this.
[[nodiscard]] double size_of_terms(const Motion& motion, double arm, double t);

/// At least how far rounding can move a point of the body, when its pose at `t` and then the point itself
/// are computed in doubles, in any order of operations.
[[nodiscard]] double pose_error(const Body& body, double t);

/// A time before which the centres of two bodies are proved to be further apart than `reach`. It is after the
/// window if they stay so, and otherwise at least the window's start. `reach` must include room for rounding.
[[nodiscard]] double arrival_time(const Motion& a, const Motion& b, double reach, Interval window);

}  // namespace osculate::detail
