#pragma once

// Checks that the numbers in a shape, a motion or a window are finite and within the limits.

#include <osculate/query.hpp>
#include <osculate/vec3.hpp>

#include <string_view>

namespace osculate::detail {

/// @throws Error, naming `owner` and `what`, unless `x` is finite and within `limits::magnitude`.
void check_number(double x, std::string_view owner, std::string_view what);
void check_number(Vec2 v, std::string_view owner, std::string_view what);
void check_vector(Vec3 v, std::string_view owner, std::string_view what);
/// Like `check_number`, and it also refuses a negative number.
void check_size(double x, std::string_view owner, std::string_view what);
void check_window(Interval window);
/// Checks all the settings but the window.
void check_settings(const Settings& settings);
/// Checks how far a body travels from t = 0, and how far it turns in the window, from the sizes of its rates.
void check_travel(double speed, double acceleration, double turning, Interval window, std::string_view owner);

}  // namespace osculate::detail
