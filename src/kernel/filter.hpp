#pragma once

#include "kernel/column.hpp"

namespace osculate::detail {

namespace scalar {
#include "kernel/one_corner.inl"
// The step needs the one above, and the loop needs the step.
#include "kernel/step.inl"

#include "kernel/whole.inl"
}  // namespace scalar

/// Runs the filter on one task to its verdict, in plain doubles. It compiles for a device too.
OSCULATE_PORTABLE Verdict run_filter(const Task& task) {
  return scalar::run_whole(task, [](double) {});
}

}  // namespace osculate::detail
