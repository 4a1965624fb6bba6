#pragma once

// The filter's three ways in: one task in portable code, one task with SIMD, and many tasks across SIMD
// lanes. The instruction set is chosen at run time. A verdict sets only the members that its outcome gives a
// meaning.

#include "kernel/column.hpp"
#include "kernel/outline_task.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <functional>

namespace osculate::detail {

void run_portably(const Task& task, Verdict& verdict);
void run_portably(const OutlineTask& task, OutlineVerdict& verdict);

/// It is told the time that each step reaches.
using StepObserver = std::function<void(double)>;

void run_single(const Task& task, Verdict& verdict, const StepObserver* stepped = nullptr);
void run_single(const OutlineTask& task, OutlineVerdict& verdict, const StepObserver* stepped = nullptr);

/// The corners that a scan of both hulls must read: 4 or 8. If they cannot be scanned, it is more.
OSCULATE_HOST int scan_size(const Hull& a, const Hull& b) {
  return a.half_plane || b.half_plane ? Hull::most_corners : (std::max(a.count, b.count) + 3) & ~3;
}

/// Tasks in flight. A lane is refilled when its task has a verdict, so no column is ever moved.
struct Lanes {
  static constexpr int count = 16;
  /// A bit for each lane.
  using Set = std::uint32_t;
  static constexpr Set all = ~Set{0} >> (32 - count);

  /// The lanes that a round has freed. Those that did not miss have their verdicts written.
  struct Finished {
    Set missed = 0;
    Set others = 0;
  };

  [[nodiscard]] Column column(int lane) { return {rows.data() + lane, count}; }

  /// @pre The lane is not busy.
  OSCULATE_HOST void start(int lane, const Task& task) {
    fill(task, column(lane), pairs[lane]);
    const Set bit = Set{1} << lane;
    const int size = scan_size(*task.hull[0], *task.hull[1]);
    busy |= bit;
    above_four = (above_four & ~bit) | static_cast<Set>(size > 4) << lane;
    above_eight = (above_eight & ~bit) | static_cast<Set>(size > 8) << lane;
    with_corners = (with_corners & ~bit) | static_cast<Set>(pairs[lane].tries_corners) << lane;
  }

  /// Takes one step in every busy lane.
  Finished advance();

  alignas(64) std::array<double, row::total * count> rows{};
  std::array<HullPair, count> pairs;
  std::array<Verdict, count> verdicts;
  Set busy = 0;
  /// By `scan_size`. Lanes of one kind are searched together, so that their branches are predicted.
  Set above_four = 0;
  Set above_eight = 0;
  Set with_corners = 0;  ///< By `HullPair::tries_corners`.
};

/// Calls `visit` with the number of each lane in the set.
template <class Visit>
OSCULATE_HOST void for_each_lane(Lanes::Set lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(std::countr_zero(lanes));
}

}  // namespace osculate::detail
