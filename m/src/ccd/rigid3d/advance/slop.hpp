#pragma once

#include "ccd/rigid3d/advance/task.hpp"

namespace osculate::detail::rigid3d {

/// As `run_filter`, for one pair of parts with a slop. docs/space-filter.md says what it proves.
[[nodiscard]] std::optional<double> run_with_slop(RunTask run, const Task& task, space::Impact& impact);

}  // namespace osculate::detail::rigid3d
