#pragma once

#include "kernel/column.hpp"

namespace osculate::detail {

namespace scalar {
#include "kernel/step.inl"
}  // namespace scalar

/// Runs the filter on one task to its verdict. It allocates nothing, and compiles for a device too.
/// `stepped` is told the time that each step reaches.
template <class Observer>
OSCULATE_PORTABLE Verdict run_filter(const Task& task, Observer stepped) {
  double rows[row::total<Hull::most_corners>];  // NOLINT(modernize-avoid-c-arrays)
  const Column column{rows, 1, Hull::most_corners};
  Verdict verdict{};
  const int count = task.hull[0]->count < task.hull[1]->count ? task.hull[1]->count : task.hull[0]->count;
  if (!fill(task, column, (count + 3) / 4 * 4)) {
    verdict.outcome = Outcome::undecided;
    verdict.lo = task.start;
    return verdict;
  }
  while (verdict.outcome == Outcome::running) {
    scalar::step(column, task.hull[0]->count, task.hull[1]->count);
    verdict = read_verdict(task, column);
    stepped(verdict.outcome == Outcome::miss ? task.end : verdict.lo);
  }
  return verdict;
}

OSCULATE_PORTABLE Verdict run_filter(const Task& task) {
  return run_filter(task, [](double) {});
}

}  // namespace osculate::detail
