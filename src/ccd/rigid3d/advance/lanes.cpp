// The filter with one query in each SIMD lane. A lane is refilled as soon as its query is finished. Highway
// compiles this file once for each instruction set, and picks one at run time.

#include "ccd/rigid3d/advance/adapter.hpp"
#include "ccd/rigid3d/advance/filter.hpp"
#include "ccd/rigid3d/advance/hit_proof.hpp"
#include "ccd/rigid3d/advance/prefetcher.hpp"
#include "ccd/rigid3d/advance/task.hpp"
#include "core/budget.hpp"
#include "numeric/simd/targets.hpp"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ccd/rigid3d/advance/lanes.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace osculate::detail::rigid3d::HWY_NAMESPACE {
namespace {

constexpr std::size_t widest_pack = 8;
#include "ccd/rigid3d/advance/simd_lanes.inl"
#include "numeric/simd/trig.inl"

namespace scans {
#include "ccd/rigid3d/advance/support.inl"
}

#include "ccd/rigid3d/advance/round.inl"

class LaneFeeder {
 public:
  LaneFeeder(std::span<const space::Query> queries, std::span<space::Impact> results, const ExactStage& exact)
      : queries_(queries),
        results_(results),
        exact_(exact),
        end_(queries.size()),
        prefetcher_(queries, results) {}

  std::size_t run() {
    while (refill()) {
      round();
      for (std::size_t i = 0; i < vectors; ++i) finish(all_[i], numbers_[i]);
    }
    return end_;
  }

 private:
  static constexpr std::size_t vectors = 2;
  static constexpr Set all_lanes = (Set{1} << lanes) - 1;

  /// A part is null unless it is the whole of its shape.
  static HWY_INLINE Task task_of(const space::Query& query) {
    return {{ShapeData::of(query.a.shape).only_table(), ShapeData::of(query.b.shape).only_table()},
            {&query.a.motion, &query.b.motion},
            &query.settings};
  }

  HWY_NOINLINE void round() {
    run_round(all_, [this]() OSCULATE_INLINE { prefetcher_.step(next_); });
  }

  /// Returns whether any lane is busy.
  HWY_NOINLINE bool refill() {
    if (!reason_to_stop().empty()) end_ = next_;
    Set busy = 0;
    for (std::size_t i = 0; i < vectors; ++i) {
      QueryLanes& q = all_[i];
      for (; q.busy != all_lanes && next_ < end_; ++next_) {
        prefetcher_.catch_up(next_);
        const Task task = task_of(queries_[next_]);
        const int lane = std::countr_one(q.busy);
        numbers_[i][lane] = next_;
        if (task.parts[0] == nullptr || task.parts[1] == nullptr || !load_query(task, lane, q)) {
          answer_alone(next_);
          if (!reason_to_stop().empty()) end_ = next_ + 1;
        }
      }
      busy |= q.busy;
    }
    return busy != 0;
  }

  HWY_NOINLINE void answer_alone(std::size_t i) {
    const auto& [a, b, settings] = queries_[i];
    if (const std::optional<double> clear_until = run_filter(a, b, settings, results_[i]))
      exact_(i, *clear_until);
  }

  HWY_NOINLINE void resume_alone(std::size_t i, double t) {
    if (const std::optional<double> clear_until = resume(Runner::simd, task_of(queries_[i]), t, verdict_))
      return exact_(i, *clear_until);
    write_impact(verdict_, results_[i]);
  }

  HWY_NOINLINE void finish(Round& q, const std::array<std::size_t, lanes>& numbers) {
    for_each_lane(q.missed, [&](int lane) OSCULATE_INLINE {
      write_miss(read_lane(q.end, lane), results_[numbers[lane]]);
    });
    for_each_lane(q.near, [&](int lane) OSCULATE_INLINE {
      if (prove_hit_in(q, lane, verdict_)) return write_impact(verdict_, results_[numbers[lane]]);
      q.undecided |= Set{1} << lane;
    });
    for_each_lane(q.undecided,
                  [&](int lane) OSCULATE_INLINE { resume_alone(numbers[lane], read_lane(q.t, lane)); });
  }

  std::array<Round, vectors> all_{};
  std::array<std::array<std::size_t, lanes>, vectors> numbers_{};  ///< Of the query in each lane.
  std::span<const space::Query> queries_;
  std::span<space::Impact> results_;
  const ExactStage& exact_;
  std::size_t next_ = 0;
  std::size_t end_;
  Prefetcher prefetcher_;
  WholeVerdict verdict_;
};

std::size_t run_on_target(std::span<const space::Query> queries, std::span<space::Impact> results,
                          const ExactStage& exact) {
  return LaneFeeder(queries, results, exact).run();
}

}  // namespace
}  // namespace osculate::detail::rigid3d::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace osculate::detail::rigid3d {
namespace {
HWY_EXPORT(run_on_target);
}

std::size_t run_filter_across_lanes(std::span<const space::Query> queries, std::span<space::Impact> results,
                                    const ExactStage& exact) {
  return HWY_DYNAMIC_DISPATCH(run_on_target)(queries, results, exact);
}

}  // namespace osculate::detail::rigid3d
#endif
