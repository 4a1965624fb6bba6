#pragma once

// Checks that the numbers in a shape, a motion or a window are finite and within the limits.

#include <osculate/query.hpp>
#include <osculate/vec3.hpp>

#include <cmath>
#include <string_view>

namespace osculate::detail {

/// @throws Error, naming `owner` and `what`, and saying which of the checks below `x` fails.
[[noreturn]] void refuse_number(double x, std::string_view owner, std::string_view what);

/// @throws Error unless `x` is finite and within `limits::magnitude`.
inline void check_number(double x, std::string_view owner, std::string_view what) {
  if (!(std::abs(x) <= limits::magnitude)) refuse_number(x, owner, what);
}
inline void check_number(Vec2 v, std::string_view owner, std::string_view what) {
  check_number(v.x, owner, what);
  check_number(v.y, owner, what);
}
inline void check_vector(Vec3 v, std::string_view owner, std::string_view what) {
  check_number({v.x, v.y}, owner, what);
  check_number(v.z, owner, what);
}
/// Like `check_number`, and it also refuses a negative number.
inline void check_size(double x, std::string_view owner, std::string_view what) {
  if (!(x >= 0 && x <= limits::magnitude)) refuse_number(x, owner, what);
}
void check_window(Interval window);
/// Checks all the settings but the window.
void check_settings(const Settings& settings);
/// Checks how far a body travels from t = 0, and how far it turns in the window, from the sizes of its rates.
void check_travel(double speed, double acceleration, double turning, Interval window, std::string_view owner);

}  // namespace osculate::detail
