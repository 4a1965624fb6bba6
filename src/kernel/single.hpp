#pragma once

#include "kernel/task.hpp"

#include <functional>

namespace osculate::detail {

/// The filter on one task, with its corners across the lanes of the widest instruction set that the machine
/// has. If there is a `stepped`, it is told the time that each step reaches.
[[nodiscard]] Verdict run_single(const Task& task, const std::function<void(double)>* stepped);

}  // namespace osculate::detail
