#pragma once

// Checks that the numbers in a shape, a motion or a window are finite and within the limits.

#include <osculate/interval.hpp>
#include <osculate/vec2.hpp>

#include <string_view>

namespace osculate::detail {

/// @throws Error, naming `owner` and `what`, unless `x` is finite and within `limits::magnitude`.
void check_number(double x, std::string_view owner, std::string_view what);
void check_number(Vec2 v, std::string_view owner, std::string_view what);
/// Like `check_number`, and it also refuses a negative number.
void check_size(double x, std::string_view owner, std::string_view what);
void check_window(Interval window);

}  // namespace osculate::detail
