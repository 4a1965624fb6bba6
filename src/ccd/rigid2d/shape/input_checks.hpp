#pragma once

#include <osculate/interval.hpp>
#include <osculate/vec2.hpp>

#include <string_view>

namespace osculate::detail {

/// @throws Error, naming `owner` and `what`, unless `x` is finite and within `limits::magnitude`.
void check_number(double x, std::string_view owner, std::string_view what);
void check_number(Vec2 v, std::string_view owner, std::string_view what);
/// The same, and not negative.
void check_size(double x, std::string_view owner, std::string_view what);
void check_window(Interval window);

}  // namespace osculate::detail
