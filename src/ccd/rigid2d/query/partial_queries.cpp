#include "ccd/rigid2d/query/partial_queries.hpp"

#include "ccd/rigid2d/advance/adapter.hpp"
#include "ccd/rigid2d/advance/filter.hpp"
#include "ccd/rigid2d/gap/proximity.hpp"

namespace osculate::detail {

std::optional<FilterAnswer> filter_convex(const Query& query) {
  Task task;
  if (!make_task(query.a, query.b, query.settings, task)) return std::nullopt;
  Verdict verdict;
  run_single(task, verdict);
  if (verdict.outcome == Outcome::miss) return FilterAnswer{.is_miss = true};
  if (verdict.outcome != Outcome::hit) return FilterAnswer{.clear_until = verdict.lo};
  return FilterAnswer{.is_hit = true, .clear_until = verdict.lo, .features = labels_of(verdict).features};
}

std::optional<FilterAnswer> filter_convex_to_gap(const Shape& a, const Motion& motion_a, const Shape& b,
                                                 const Motion& motion_b, Interval window, double gap) {
  const Hull& hull_a = ShapeData::of(a).hull();
  const Hull& hull_b = ShapeData::of(b).hull();
  if (hull_a.count == 0 || hull_b.count == 0) return std::nullopt;
  Verdict verdict;
  run_single(task_of(hull_a, hull_b, motion_a, motion_b, {window, gap, 0, 1e30}), verdict);
  if (verdict.outcome == Outcome::miss) return FilterAnswer{.is_miss = true};
  return FilterAnswer{.clear_until = verdict.lo};
}

void for_each_near_piece_pair(const Body& a, const Body& b, Interval window, double limit,
                              const std::function<void(std::array<std::uint32_t, 2>)>& visit) {
  check_query(a, b, {.window = window});
  BudgetMeter budget;
  const BodyPair bodies(a, b, {0, 0}, 0, budget);
  for_each_near_pair(bodies, bodies.motion_bounds(window), limit, [&](PiecePair pair) {
    visit(pair);
    return limit;
  });
}

}  // namespace osculate::detail
