// The filter across SIMD lanes. Highway compiles this file once for each instruction set, and picks one at
// run time.
//
// A few dozen columns are in flight. Each round steps them all, a vector at a time, and a column that has its
// verdict is refilled with the next query. So lanes stay full, and no column is ever moved.

#include "batch/simd.hpp"

#include "contact/filtered.hpp"
#include "contact/toi.hpp"
#include "kernel/column.hpp"

#include <algorithm>
#include <array>
#include <vector>

// Vectors without a size at compile time cannot be members of a struct.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "batch/simd.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep

#include <hwy/cache_control.h>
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
  std::array<bool, lanes> busy{};
  int busy_count = 0;

  Column column(std::size_t lane) { return {rows.data() + lane, lanes, capacity}; }
};

/// Answers the queries whose hulls fit columns of this capacity, and lists those that need larger ones.
template <int capacity>
class Runner {
 public:
  Runner(std::span<const Query> queries, std::span<Impact> results, std::span<const std::size_t> chosen)
      : queries_(queries), results_(results), chosen_(chosen) {}

  std::vector<std::size_t> run() {
    for (Group<capacity>& group : groups_) start(group);
    for (bool going = true; going;) {
      going = false;
      for (Group<capacity>& group : groups_) {
        if (group.busy_count == 0) continue;
        going = true;
        advance(group);
      }
    }
    return std::move(larger_);
  }

 private:
  void start(Group<capacity>& group) {
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      if (refill(group, lane) || group.busy_count == 0) continue;
      // A lane with no query repeats the first, so that it computes with ordinary numbers.
      for (int r = 0; r < row::total<capacity>; ++r) group.column(lane)[r] = group.column(0)[r];
    }
  }

  void advance(Group<capacity>& group) {
    std::array<int, 2> counts{1, 1};
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      if (!group.busy[lane]) continue;
      counts = {std::max(counts[0], group.tasks[lane].hull[0]->count),
                std::max(counts[1], group.tasks[lane].hull[1]->count)};
    }
    if (!step(group.column(0), counts[0], counts[1])) return;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      if (!group.busy[lane] || group.column(lane)[row::flag] == 0) continue;
      const Verdict verdict = read_verdict(group.tasks[lane], group.column(lane));
      if (verdict.outcome == Outcome::running) continue;
      const Query& query = queries_[group.query[lane]];
      Impact& result = results_[group.query[lane]];
      if (!accept_verdict(query.a, query.b, query.settings, verdict, result)) {
        result = solve_after(query.a, query.b, query.settings, verdict.lo);
      }
      --group.busy_count;
      refill(group, lane);
    }
  }

  /// Puts the next query that the filter can take in a lane, and answers those before it that it cannot.
  bool refill(Group<capacity>& group, std::size_t lane) {
    Task& task = group.tasks[lane];
    while (next_ < chosen_.size()) {
      prefetch();
      const std::size_t i = chosen_[next_++];
      const Query& query = queries_[i];
      const bool has_task = make_task(query.a, query.b, query.settings, task);
      if (has_task && std::max(task.hull[0]->count, task.hull[1]->count) > capacity) {
        larger_.push_back(i);
      } else if (has_task && fill(task, group.column(lane), true)) {
        group.query[lane] = i;
        ++group.busy_count;
        return group.busy[lane] = true;
      } else {
        results_[i] = solve_after(query.a, query.b, query.settings, query.settings.window.lo);
      }
    }
    return group.busy[lane] = false;
  }

  /// A hull's corners are two pointers away from its query.
  void prefetch() const {
    if (next_ + 8 >= chosen_.size()) return;
    for (const Body Query::*body : {&Query::a, &Query::b}) {
      hwy::Prefetch(&ShapeData::of((queries_[chosen_[next_ + 8]].*body).shape));
      const Hull& hull = ShapeData::of((queries_[chosen_[next_ + 4]].*body).shape).hull();
      for (int i = 0; i < hull.count; ++i) hwy::Prefetch(hull.corners + i);
    }
  }

  std::span<const Query> queries_;
  std::span<Impact> results_;
  std::span<const std::size_t> chosen_;
  std::size_t next_ = 0;
  std::vector<std::size_t> larger_;
  std::array<Group<capacity>, capacity <= 8 ? 4 : 1> groups_;
};

void solve_with_target(std::span<const Query> queries, std::span<Impact> results) {
  std::vector<std::size_t> all(queries.size());
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = i;
  const std::vector<std::size_t> larger = Runner<8>(queries, results, all).run();
  if (!larger.empty()) Runner<Hull::most_corners>(queries, results, larger).run();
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
