#pragma once

// The entry points of the filter, the first stage of a query, which does conservative advancement in doubles
// (docs/filter.md). It runs one task in portable code, one task with SIMD, or many tasks across SIMD lanes.
// The instruction set is chosen at run time. Only the members of a verdict that have a meaning for its
// outcome are set.

#include "ccd/rigid2d/advance/column.hpp"
#include "ccd/rigid2d/advance/outline_task.hpp"

#include <array>
#include <bit>
#include <cstdint>
#include <functional>

namespace osculate::detail {

void run_portably(const Task& task, Verdict& verdict);
void run_portably(const OutlineTask& task, OutlineVerdict& verdict);

/// Called with the time that each step reaches.
using StepObserver = std::function<void(double)>;

void run_single(const Task& task, Verdict& verdict, const StepObserver* stepped = nullptr);
void run_single(const OutlineTask& task, OutlineVerdict& verdict, const StepObserver* stepped = nullptr);

/// The tasks that are running in SIMD lanes. A lane is refilled as soon as its task has a verdict, so no
/// column is ever moved.
struct Lanes {
  static constexpr int count = 16;
  /// A bit for each lane.
  using Set = std::uint32_t;
  static constexpr Set all = ~Set{0} >> (32 - count);

  /// The lanes that a round has freed. The `others` have their verdicts written. The verdict of a plain hit
  /// is left for `scalar::read_face_hit`, so that it can go from the column straight to the caller's results.
  struct Finished {
    Set missed = 0;
    Set hit = 0;
    Set others = 0;
  };

  [[nodiscard]] Column column(int lane) { return {rows.data() + lane, count}; }

  /// Starts a task in a lane, once `fill_body` has written both bodies.
  /// @pre The lane is not busy.
  OSCULATE_HOST void start(int lane, const Task& task) {
    fill_settings(task, column(lane), pairs[lane]);
    busy |= Set{1} << lane;
    with_corners |= static_cast<Set>(pairs[lane].tries_corners) << lane;
  }

  /// Takes one step in every busy lane.
  Finished advance();

  alignas(64) std::array<double, row::total * count> rows{};
  std::array<HullPair, count> pairs;
  std::array<Verdict, count> verdicts;
  Set busy = 0;
  Set with_corners = 0;  ///< The lanes for which `HullPair::tries_corners` is set.
};

/// Calls `visit` with the number of each lane in the set.
template <class Visit>
OSCULATE_HOST void for_each_lane(Lanes::Set lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(std::countr_zero(lanes));
}

}  // namespace osculate::detail
