// The filter across SIMD lanes. Highway compiles this file once for each instruction set, and picks one at
// run time.
//
// A few vectors of columns are in flight. Each round steps them all, a vector at a time, and a column that
// has its verdict is refilled with the next query. So lanes stay full, and no column is ever moved.

#include "batch/simd.hpp"

#include "batch/schedule.hpp"
#include "batch/stats.hpp"
#include "contact/filtered.hpp"
#include "contact/toi.hpp"
#include "kernel/column.hpp"

#include <algorithm>
#include <array>
#include <bit>

// Vectors without a size at compile time cannot be members of a struct.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "batch/simd.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace osculate::detail::HWY_NAMESPACE {
namespace {

#include "batch/vector_lanes.inl"
#include "numeric/trig.inl"
// The step needs the two above.
#include "kernel/step.inl"

/// The columns of one vector, and the queries in them.
template <int capacity>
struct Group {
  alignas(64) std::array<double, row::total<capacity> * lanes> rows;
  std::array<Task, lanes> tasks;
  std::array<std::size_t, lanes> query;
  /// The corners of each body's hull in each lane; 0 for a lane with no query.
  std::array<std::array<int, lanes>, 2> corners{};
  unsigned busy = 0;  ///< A bit for each lane that has a query.

  Column column(std::size_t lane) { return {rows.data() + lane, lanes, capacity}; }
};

/// Answers some queries whose hulls fit columns of this capacity.
template <int capacity>
class Runner {
 public:
  Runner(std::span<const Query> queries, std::span<Impact> results, Schedule& schedule, BatchStats& stats)
      : queries_(queries), results_(results), schedule_(schedule), stats_(stats) {}

  void run() {
    for (Group<capacity>& group : groups_) start(group);
    for (bool going = true; going;) {
      going = false;
      for (Group<capacity>& group : groups_) {
        if (group.busy == 0) continue;
        going = true;
        advance(group);
      }
    }
  }

 private:
  static constexpr bool small = capacity == Hull::few_corners;

  void start(Group<capacity>& group) {
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      if (refill(group, lane) || group.busy == 0) continue;
      // A lane with no query repeats the first, so that it computes with ordinary numbers.
      for (int r = 0; r < row::flag; ++r) group.column(lane)[r] = group.column(0)[r];
      for (int r = row::corners; r < row::total<capacity>; ++r) group.column(lane)[r] = group.column(0)[r];
    }
  }

  void advance(Group<capacity>& group) {
    step(group.column(0), std::ranges::max(group.corners[0]), std::ranges::max(group.corners[1]));
    for (unsigned left = raised(get(group.column(0), row::flag)) & group.busy; left != 0; left &= left - 1) {
      const auto lane = static_cast<std::size_t>(std::countr_zero(left));
      const Verdict verdict = read_verdict(group.tasks[lane], group.column(lane));
      if (verdict.outcome == Outcome::running) continue;
      const Query& query = queries_[group.query[lane]];
      Impact& result = results_[group.query[lane]];
      if (!accept_verdict(query.a, query.b, query.settings, verdict, result)) {
        result = solve_after(query.a, query.b, query.settings, verdict.lo);
      }
      tally(result, stats_);

      refill(group, lane);
    }
  }

  /// Puts the next query that the filter can take in a lane, and answers those before it that it cannot.
  HWY_INLINE bool refill(Group<capacity>& group, std::size_t lane) {
    Task& task = group.tasks[lane];
    while (const std::optional<std::size_t> next = small ? schedule_.next_small() : schedule_.next_large()) {
      const std::size_t i = *next;
      const Query& query = queries_[i];
      if (make_task(query.a, query.b, query.settings, task) && fill(task, group.column(lane), capacity)) {
        group.query[lane] = i;
        for (const int body : {0, 1}) group.corners[body][lane] = task.hull[body]->count;
        group.busy |= 1U << lane;
        return true;
      }
      results_[i] = solve_after(query.a, query.b, query.settings, query.settings.window.lo);
      tally(results_[i], stats_);
    }
    for (const int body : {0, 1}) group.corners[body][lane] = 0;
    group.busy &= ~(1U << lane);
    return false;
  }

  std::span<const Query> queries_;
  std::span<Impact> results_;
  Schedule& schedule_;
  BatchStats& stats_;
  std::array<Group<capacity>, small ? 2 : 1> groups_;
};

BatchStats solve_with_target(std::span<const Query> queries, std::span<Impact> results) {
  BatchStats stats;
  Schedule schedule(queries, results);
  Runner<Hull::few_corners>(queries, results, schedule, stats).run();
  Runner<Hull::most_corners>(queries, results, schedule, stats).run();
  return stats;
}

}  // namespace
}  // namespace osculate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace osculate::detail {
namespace {
HWY_EXPORT(solve_with_target);
}

BatchStats solve_across_lanes(std::span<const Query> queries, std::span<Impact> results) {
  return HWY_DYNAMIC_DISPATCH(solve_with_target)(queries, results);
}

}  // namespace osculate::detail
#endif
