// The filter across SIMD lanes. Highway compiles this file once for each instruction set, and picks one at
// run time.
//
// Each query goes to a free lane of the vector for its size of hull, and a vector is stepped whenever it is
// full. So lanes stay busy, and no column is ever moved.

#include "batch/simd.hpp"

#include "batch/stats.hpp"
#include "contact/filtered.hpp"
#include "contact/toi.hpp"
#include "kernel/column.hpp"
#include "numeric/targets.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <memory>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "batch/simd.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace osculate::detail::HWY_NAMESPACE {
namespace {

constexpr std::size_t packs = 2;
#include "numeric/vector_lanes.inl"

OSCULATE_PORTABLE Real load(const double* from) {
  return {hn::Load(Tag(), from), hn::Load(Tag(), from + pack_lanes)};
}
OSCULATE_PORTABLE void store(Real x, double* to) {
  hn::Store(x.low, Tag(), to);
  hn::Store(x.high, Tag(), to + pack_lanes);
}

/// A bit for each lane that is positive.
OSCULATE_PORTABLE unsigned raised(Real x) {
  const Mask positive = Real(0.0) < x;
  std::array<std::uint8_t, 16> bits{};
  hn::StoreMaskBits(Tag(), positive.low, bits.data());
  hn::StoreMaskBits(Tag(), positive.high, bits.data() + 8);
  return bits[0] | unsigned{bits[8]} << pack_lanes;
}

#include "kernel/one_corner.inl"
#include "numeric/trig.inl"
// The step needs those above.
#include "kernel/step.inl"

struct Batch {
  std::span<const Query> queries;
  std::span<Impact> results;
  BatchStats stats{};

  OSCULATE_PORTABLE void finish(std::size_t i, const Verdict& verdict) {
    const Query& query = queries[i];
    if (!accept_verdict(query.a, query.b, query.settings, verdict, results[i]))
      results[i] = solve_past_filter(query.a, query.b, query.settings, verdict.lo);
    tally(results[i], stats);
  }
};

/// The columns of one vector, for hulls of up to `capacity` corners.
template <int capacity>
class Group {
 public:
  explicit Group(Batch& batch) : batch_(batch) {
    for (const int r : {row::time, row::steps_left}) put(column(0), r, 0.0);
  }

  /// Puts a query in a free lane, and steps the columns until there is one again.
  OSCULATE_PORTABLE void add(std::size_t i) {
    const auto lane = static_cast<std::size_t>(std::countr_one(busy_));
    const Query& query = batch_.queries[i];
    Task& task = tasks_[lane];
    if (!make_task(query.a, query.b, query.settings, task))
      return batch_.finish(i, verdict_at(query.settings.window.lo, Outcome::undecided));
    fill(task, column(lane), capacity);
    queries_[lane] = i;
    busy_ |= 1U << lane;
    used_ |= busy_;
    for (const int body : {0, 1}) corners_[body] = std::max(corners_[body], task.hull[body]->count);
    while (busy_ == (1U << lanes) - 1) advance();
  }

  void drain() {
    if (busy_ == 0) return;
    // A lane that never had a query repeats the first, so that it computes with ordinary numbers.
    for (auto lane = static_cast<std::size_t>(std::countr_one(used_)); lane < lanes; ++lane) {
      for (int r = 0; r <= row::fresh; ++r) column(lane)[r] = column(0)[r];
      for (int r = row::corners; r < row::total<capacity>; ++r) column(lane)[r] = column(0)[r];
    }
    while (busy_ != 0) advance();
  }

 private:
  Column column(std::size_t lane) { return {rows_.data() + lane, lanes, capacity}; }

  HWY_NOINLINE void advance() {
    if (any(Real(0.0) < get(column(0), row::fresh))) prepare(column(0));
    step(column(0), std::min(corners_[0], capacity), std::min(corners_[1], capacity));
    for (unsigned left = raised(get(column(0), row::flag)) & busy_; left != 0; left &= left - 1) {
      const auto lane = static_cast<std::size_t>(std::countr_zero(left));
      const Verdict verdict = read_verdict(tasks_[lane], column(lane));
      if (verdict.outcome == Outcome::running) continue;
      batch_.finish(queries_[lane], verdict);
      busy_ &= ~(1U << lane);
    }
  }

  alignas(64) std::array<double, row::total<capacity> * lanes> rows_;
  std::array<Task, lanes> tasks_;
  std::array<std::size_t, lanes> queries_;
  std::array<int, 2> corners_{};  ///< The most that each body has had.
  unsigned busy_ = 0;             ///< A bit for each lane that has a query,
  unsigned used_ = 0;             ///< and for each that has had one.
  Batch& batch_;
};

BatchStats solve_with_target(std::span<const Query> queries, std::span<Impact> results) {
  // Shapes are fetched this many queries ahead, and the queries that point to them twice as many.
  constexpr std::size_t lead = 8;
  Batch batch{queries, results};
  Group<4> smallest(batch);
  Group<Hull::few_corners> small(batch);
  std::unique_ptr<Group<Hull::most_corners>> large;  // Rare, and too much for a small stack.
  const auto fetch_shapes = [&](std::size_t i) OSCULATE_INLINE {
    ShapeData::of(queries[i].a.shape).prefetch_hull();
    ShapeData::of(queries[i].b.shape).prefetch_hull();
  };
  for (std::size_t i = 0; i < std::min(lead, queries.size()); ++i) fetch_shapes(i);
  for (std::size_t i = 0; i < queries.size(); ++i) {
    if (i + lead < queries.size()) fetch_shapes(i + lead);
    if (i + 2 * lead < queries.size()) {
      prefetch(&queries[i + 2 * lead]);
      prefetch(&results[i + 2]);
    }
    const int corners = std::max(ShapeData::of(queries[i].a.shape).hull().count,
                                 ShapeData::of(queries[i].b.shape).hull().count);
    if (corners <= 4) {
      smallest.add(i);
    } else if (corners <= Hull::few_corners) {
      small.add(i);
    } else {
      if (!large) large = std::make_unique<Group<Hull::most_corners>>(batch);
      large->add(i);
    }
  }
  smallest.drain();
  small.drain();
  if (large) large->drain();
  return batch.stats;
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
