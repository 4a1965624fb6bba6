// The filter across SIMD lanes. Highway compiles this file once for each instruction set, and picks one at
// run time.
//
// A few vectors of columns are in flight. Each round steps them all, a vector at a time, and a column that
// has its verdict is refilled with the next query. So lanes stay full, and no column is ever moved.

#include "batch/simd.hpp"

#include "batch/schedule.hpp"
#include "contact/filtered.hpp"
#include "contact/toi.hpp"
#include "kernel/column.hpp"

#include <algorithm>
#include <array>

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
  std::array<std::uint32_t, lanes> query;
  /// The corners of each body's hull in each lane; 0 for a lane with no query.
  std::array<std::array<int, lanes>, 2> corners{};
  int busy = 0;

  Column column(std::size_t lane) { return {rows.data() + lane, lanes, capacity}; }
};

/// Answers some queries whose hulls fit columns of this capacity.
template <int capacity>
class Runner {
 public:
  Runner(std::span<const Query> queries, std::span<Impact> results, std::span<const std::uint32_t> chosen)
      : queries_(queries), results_(results), chosen_(chosen) {}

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
  void start(Group<capacity>& group) {
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      if (refill(group, lane) || group.busy == 0) continue;
      // A lane with no query repeats the first, so that it computes with ordinary numbers.
      for (int r = 0; r < row::flag; ++r) group.column(lane)[r] = group.column(0)[r];
      for (int r = row::corners; r < row::total<capacity>; ++r) group.column(lane)[r] = group.column(0)[r];
    }
  }

  void advance(Group<capacity>& group) {
    if (!step(group.column(0), std::ranges::max(group.corners[0]), std::ranges::max(group.corners[1])))
      return;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      if (group.column(lane)[row::flag] == 0 || group.corners[0][lane] == 0) continue;
      const Verdict verdict = read_verdict(group.tasks[lane], group.column(lane));
      if (verdict.outcome == Outcome::running) continue;
      const Query& query = queries_[group.query[lane]];
      Impact& result = results_[group.query[lane]];
      if (!accept_verdict(query.a, query.b, query.settings, verdict, result)) {
        result = solve_after(query.a, query.b, query.settings, verdict.lo);
      }
      --group.busy;
      refill(group, lane);
    }
  }

  /// Puts the next query that the filter can take in a lane, and answers those before it that it cannot.
  bool refill(Group<capacity>& group, std::size_t lane) {
    Task& task = group.tasks[lane];
    while (next_ < chosen_.size()) {
      const std::uint32_t i = chosen_[next_++];
      prefetch(&results_[i]);
      if (next_ + 3 < chosen_.size()) {
        prefetch(&queries_[chosen_[next_ + 3]]);
        prefetch_corners(queries_[chosen_[next_ + 1]]);
      }
      const Query& query = queries_[i];
      if (make_task(query.a, query.b, query.settings, task) && fill(task, group.column(lane), true)) {
        group.query[lane] = i;
        for (const int body : {0, 1}) group.corners[body][lane] = task.hull[body]->count;
        ++group.busy;
        return true;
      }
      results_[i] = solve_after(query.a, query.b, query.settings, query.settings.window.lo);
    }
    for (const int body : {0, 1}) group.corners[body][lane] = 0;
    return false;
  }

  std::span<const Query> queries_;
  std::span<Impact> results_;
  std::span<const std::uint32_t> chosen_;
  std::size_t next_ = 0;
  std::array<Group<capacity>, capacity <= small_hull ? 2 : 1> groups_;
};

void solve_with_target(std::span<const Query> queries, std::span<Impact> results) {
  const Schedule schedule(queries);
  Runner<small_hull>(queries, results, schedule.small()).run();
  Runner<Hull::most_corners>(queries, results, schedule.large()).run();
}

}  // namespace
}  // namespace osculate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace osculate::detail {
namespace {
HWY_EXPORT(solve_with_target);
}

void solve_across_lanes(std::span<const Query> queries, std::span<Impact> results) {
  HWY_DYNAMIC_DISPATCH(solve_with_target)(queries, results);
}

}  // namespace osculate::detail
#endif
