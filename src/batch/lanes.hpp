#pragma once

// Keeps the filter's SIMD lanes full from a batch, and hands each verdict back to it.
//
// A `Batch` has these members for its query i:
//
//     exists(i)                         false if it names a body or a shape that there is not
//     shape(i, body), motion(i, body), settings(i), query(i)
//     prefetch_query(i), prefetch_result(i)
//     write_miss(i, end)                and `write_verdict(i, verdict)`, for a hit or an overlap of two hulls
//     write(i, impact)                  for everything else

#include "batch/stats.hpp"
#include "contact/filtered.hpp"
#include "contact/toi.hpp"
#include "kernel/filter.hpp"
#include "numeric/interruption.hpp"

namespace osculate::detail {

/// Answers the queries from `first` up to `end` on the calling thread.
template <class Batch>
class LaneFeeder {
 public:
  LaneFeeder(const Batch& batch, std::size_t first, std::size_t end)
      : batch_(batch), next_(first), end_(end) {}

  BatchStats run() {
    for (std::size_t i = next_; i < std::min(next_ + lead, end_); ++i) prefetch_hulls(i);
    for (refill(); lanes_.busy != 0 && !Interruptible::is_raised(); refill()) {
      const Lanes::Finished finished = lanes_.advance();
      stats_.filter += std::popcount(finished.missed);
      for_each_lane(finished.missed,
                    [this](int lane) { batch_.write_miss(queries_[lane], lanes_.column(lane)[row::end]); });
      for_each_lane(finished.others,
                    [this](int lane) OSCULATE_INLINE { finish(queries_[lane], lanes_.verdicts[lane]); });
    }
    return stats_;
  }

 private:
  /// Hulls are fetched from memory this many queries before they are needed, and the queries that point to
  /// them twice as many.
  static constexpr std::size_t lead = 8;

  OSCULATE_HOST void prefetch_hulls(std::size_t i) const {
    if (!batch_.exists(i)) return;
    batch_.shape(i, 0).prefetch_hull();
    batch_.shape(i, 1).prefetch_hull();
  }

  void refill() {
    for (; next_ < end_ && lanes_.busy != Lanes::all; ++next_) {
      if (next_ + 2 * lead < end_) batch_.prefetch_query(next_ + 2 * lead);
      if (next_ + lead < end_) prefetch_hulls(next_ + lead);
      batch_.prefetch_result(next_);
      if (!batch_.exists(next_) || !try_start(next_)) answer_alone(next_);
    }
  }

  OSCULATE_HOST bool try_start(std::size_t i) {
    const ShapeData& a = batch_.shape(i, 0);
    const ShapeData& b = batch_.shape(i, 1);
    const Request request = request_of(batch_.settings(i));
    if (!fits_hull_filter(a.hull(), b.hull(), request)) return false;
    if (std::max(a.hull().count, b.hull().count) > Hull::few_corners) {
      a.prefetch_details();
      b.prefetch_details();
    }
    const int lane = std::countr_one(lanes_.busy);
    lanes_.start(lane, task_of(a.hull(), b.hull(), batch_.motion(i, 0), batch_.motion(i, 1), request));
    queries_[lane] = i;
    return true;
  }

  /// The filter for outlines fills its vectors with the edges of one query.
  [[gnu::noinline]] void answer_alone(std::size_t i) {
    if (Interruptible::is_raised()) return;
    if (i + 1 < end_ && batch_.exists(i + 1)) {
      batch_.shape(i + 1, 0).prefetch_details();
      batch_.shape(i + 1, 1).prefetch_details();
    }
    if (!batch_.exists(i)) return write(i, batch_.refusal(i));
    const Query& query = batch_.query(i);
    write(i, solve(query.a, query.b, query.settings, Method::automatic));
  }

  OSCULATE_HOST void finish(std::size_t i, const Verdict& verdict) {
    if (verdict.outcome == Outcome::undecided) return finish_exactly(i, verdict.lo);
    batch_.write_verdict(i, verdict);
    ++stats_.filter;
  }

  [[gnu::noinline]] void finish_exactly(std::size_t i, double clear_until) {
    const Query& query = batch_.query(i);
    write(i, solve_past_filter(query.a, query.b, query.settings, clear_until));
  }

  void write(std::size_t i, Impact impact) {
    tally(impact, stats_);
    batch_.write(i, std::move(impact));
  }

  const Batch& batch_;
  std::size_t next_;
  std::size_t end_;
  BatchStats stats_;
  std::array<std::size_t, Lanes::count> queries_;
  Lanes lanes_;
};

}  // namespace osculate::detail
