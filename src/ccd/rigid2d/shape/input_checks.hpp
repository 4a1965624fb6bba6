#pragma once

#include <osculate/interval.hpp>
#include <osculate/motion.hpp>

#include <string_view>

namespace osculate::detail {

/// @throws Error, naming `owner` and `what`, unless `x` is finite and within `limits::magnitude`.
void check_number(double x, std::string_view owner, std::string_view what);
void check_number(Vec2 v, std::string_view owner, std::string_view what);
/// The same, and not negative.
void check_size(double x, std::string_view owner, std::string_view what);
void check_window(Interval window);
/// Checks the numbers of a motion, and how far it travels and turns. @pre The window is valid.
void check_motion(const Motion& motion, Interval window, std::string_view owner);

/// The size of the terms that place a point, `arm` from the origin of its frame, at time `t`. Changing each
/// input by a small fraction of itself moves the point by at most that fraction of this.
[[nodiscard]] double size_of_terms(const Motion& motion, double arm, double t);

}  // namespace osculate::detail
