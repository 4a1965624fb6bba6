#pragma once

// One thread's work in finding the first impact of each body in a set.

#include "gpu/rigid/first_impacts.hpp"
#include "gpu/rigid/swept_box.hpp"

namespace osculate::detail::device {

template <class Kind>
OSCULATE_PORTABLE void run_item(BoundBodies<Kind> /*kernel*/, const FirstImpactsJob<Kind>& job,
                                std::uint32_t i) {
  auto bodies = job.pairs.a;
  bodies.index = nullptr;
  const auto body = load_body<typename Kind::Motion>(bodies, i);
  const BoundedMotion motion = to_bound(body.motion);
  const bool is_valid = body.shape < job.pairs.shape_count && is_within_limits(motion, job.window);
  if (job.is_first_pass) {
    write_progress(job.results, i, is_valid ? Progress::undecided : Progress::error, job.window.lo);
    write_if_wanted(job.others, i, std::uint32_t{gpu::no_body});
  }
  MovingBox box = no_box(i);
  if (is_valid) {
    bound_sweep(job.pairs.shapes[body.shape].box, motion, job.window, job.separation, box);
    box.size = longest_side(box);
    box.group = entry_or_default(job.groups, i);
  }
  job.tree.boxes[i] = box;
}

template <class Kind>
OSCULATE_PORTABLE void run_item(PairBodies<Kind> /*kernel*/, const FirstImpactsJob<Kind>& job,
                                std::uint32_t place) {
  for_each_partner(job.tree, place, EqualSizes::pair, [&](std::uint32_t i, std::uint32_t j) {
    if (job.results.outcome[i] != Progress::undecided && job.results.outcome[j] != Progress::undecided)
      return true;
    const std::uint32_t pair = job.pair_count.append();
    if (pair >= job.pair_count.capacity) return false;
    // NOLINTBEGIN(cppcoreguidelines-pro-type-const-cast): these indices are the job's own
    const_cast<std::uint32_t*>(job.pairs.a.index)[pair] = std::min(i, j);
    const_cast<std::uint32_t*>(job.pairs.b.index)[pair] = std::max(i, j);
    // NOLINTEND(cppcoreguidelines-pro-type-const-cast)
    return true;
  });
}

/// For an overlap or an error.
template <class Results>
OSCULATE_PORTABLE double rank_by_depth(const Results& pairs, std::uint32_t pair) {
  return pairs.outcome[pair] == Progress::error ? -HUGE_VAL : -pairs.depth[pair];
}

template <class Kind>
OSCULATE_PORTABLE void run_item(RankPairs<Kind> /*kernel*/, const FirstImpactsJob<Kind>& job,
                                std::uint32_t pair) {
  const auto& pairs = job.pairs.results;
  const Progress outcome = pairs.outcome[pair];
  if (outcome == Progress::miss) return;
  for (int side = 0; side < 2; ++side) {
    Tally& tally = job.tallies[(side == 0 ? job.pairs.a : job.pairs.b).index[pair]];
    tally.safe.offer(pairs.t_safe[pair]);
    if (outcome == Progress::undecided) {
      tally.open.offer(pairs.t_safe[pair]);
    } else if (outcome == Progress::hit) {
      tally.first_end.offer(pairs.t[pair].hi);
      tally.earliest.offer(pairs.t[pair].lo);
    } else {
      tally.deepest.offer(rank_by_depth(pairs, pair));
    }
  }
}

template <class Kind>
OSCULATE_PORTABLE void run_item(ChoosePairs<Kind> /*kernel*/, const FirstImpactsJob<Kind>& job,
                                std::uint32_t pair) {
  const auto& pairs = job.pairs.results;
  const Progress outcome = pairs.outcome[pair];
  if (outcome == Progress::miss || outcome == Progress::undecided) return;
  const std::array bodies{job.pairs.a.index[pair], job.pairs.b.index[pair]};
  for (int side = 0; side < 2; ++side) {
    Tally& tally = job.tallies[bodies[side]];
    const bool is_first = outcome == Progress::hit
                              ? !tally.deepest.is_set() && pairs.t[pair].hi == tally.first_end.value()
                              : rank_by_depth(pairs, pair) == tally.deepest.value();
    if (is_first) tally.chosen.offer(std::uint64_t{bodies[1 - side]} << 32U | pair);
  }
}

template <class Kind>
OSCULATE_PORTABLE void run_item(ReportBodies<Kind> /*kernel*/, const FirstImpactsJob<Kind>& job,
                                std::uint32_t i) {
  if (job.results.outcome[i] != Progress::undecided || job.pair_count.has_overflowed()) return;
  const Tally& tally = job.tallies[i];
  const double safe = scalar::minimum(tally.safe.value(), job.window.hi);
  // An undecided pair matters unless it is clear until after the body's impact.
  const double horizon = tally.deepest.is_set() ? job.window.lo : tally.first_end.value();
  if (tally.open.is_set() && tally.open.value() <= horizon)
    return write_progress(job.results, i, Progress::undecided, safe);
  if (!tally.chosen.is_set()) return write_progress(job.results, i, Progress::miss, safe);

  const auto& pairs = job.pairs.results;
  const auto pair = static_cast<std::uint32_t>(tally.chosen.key());
  const auto other = static_cast<std::uint32_t>(tally.chosen.key() >> 32U);
  typename Kind::Answer answer{i, pairs.outcome[pair], safe};
  if (answer.outcome != Progress::error) {
    if (answer.outcome == Progress::hit) answer.t = {tally.earliest.value(), pairs.t[pair].hi};
    answer.point = pairs.point[pair];
    answer.normal = (i < other ? 1.0 : -1.0) * pairs.normal[pair];
    answer.depth = pairs.depth[pair];
  }
  write_result(job.results, answer);
  write_if_wanted(job.others, i, other);
}

}  // namespace osculate::detail::device
